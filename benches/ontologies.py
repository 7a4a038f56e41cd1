"""Round trips of ontologies beside rdflib, and inferences beside owlrl."""

import argparse
import sys
from pathlib import Path

from harness import build, run

# Rules of OWL 2 RL are switched off by taking away the triples that they need.
UNSUPPORTED = """sameAs onProperty intersectionOf unionOf oneOf propertyChainAxiom hasKey
    FunctionalProperty InverseFunctionalProperty"""


def compare(geokg: Path, scratch: Path, path: Path) -> bool:
    """Prints a row for one file, and tells whether all agrees."""
    # Only this job needs them.
    from owlrl import DeductiveClosure, OWLRL_Semantics
    from rdflib import OWL, RDF, RDFS, XSD, BNode, Graph, Literal
    from rdflib.compare import isomorphic

    def read(file: Path) -> Graph:
        return Graph().parse(file, format="turtle" if file.suffix == ".ttl" else "xml")

    def convert(source: Path, name: str, *options: str) -> Graph:
        run(geokg, "ontology", "convert", source, "-o", scratch / name, *options)
        return read(scratch / name)

    def telling(graph: Graph) -> set[tuple[object, ...]]:
        """Without blank nodes, truisms, OWL's own vocabulary, and domains and ranges widened to superclasses."""
        hierarchy = (RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty)
        return {
            (subject, predicate, value)
            for subject, predicate, value in graph
            if not isinstance(subject, BNode | Literal)
            and not any(isinstance(term, BNode) for term in (predicate, value))
            and not str(subject).startswith((str(OWL), str(RDF), str(RDFS), str(XSD)))
            and predicate not in (OWL.sameAs, OWL.differentFrom, RDFS.domain, RDFS.range)
            and not (predicate in hierarchy and subject == value)
            and value != OWL.Thing
        }

    original = read(path)
    trips = [(path, "once.ttl"), (path, "once.owl"), (scratch / "once.ttl", "twice.owl")]
    trips.append((scratch / "once.owl", "twice.ttl"))
    same = all([isomorphic(original, convert(source, name)) for source, name in trips])

    unsupported, reference = {OWL[name] for name in UNSUPPORTED.split()}, Graph()
    reference += (triple for triple in original if not unsupported & set(triple[1:]))
    DeductiveClosure(OWLRL_Semantics).expand(reference)
    given = telling(original)
    ours, theirs = telling(convert(path, "inferred.ttl", "--inferred")) - given, telling(reference) - given
    print(f"| {path.name} | {len(original):,} | {'yes' if same else 'NO'} | {len(ours):,} | {len(theirs):,} |")
    for triple in sorted(ours ^ theirs, key=str)[:10]:
        print("only geokg:" if triple in ours else "only owlrl:", *triple, file=sys.stderr)
    return same and ours == theirs


def ontologies(options: argparse.Namespace, scratch: Path) -> None:
    """Whether each ontology survives Turtle and RDF/XML, and gives the inferences of owlrl."""
    geokg, data = build(scratch), options.data
    files = sorted(path for path in (data / "ontologies").iterdir() if path.suffix in (".owl", ".rdf", ".ttl"))
    print("| File | Triples | Isomorphic | Inferred | By owlrl |\n|---|---|---|---|---|")
    if not all([compare(geokg, scratch, path) for path in [*files, data / "zh/drought/drought.owl"]]):
        sys.exit("geokg and its peers disagree")
