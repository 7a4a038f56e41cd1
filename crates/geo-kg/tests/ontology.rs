//! Reading, writing, building, reasoning with and querying ontologies.

use std::assert_matches;
use std::collections::BTreeSet;
use std::path::Path;

use geo_kg::oxrdf::{Literal, NamedNode, Triple, TripleRef};
use geo_kg::{
    Characteristic, Closure, Error, NameKind, Ontology, ProblemKind, Property, ResultFormat, Rule, Syntax,
};
use proptest::prelude::*;

const GEO: &str = "http://example.org/geo#";
const PREFIXES: &str = "@prefix : <http://example.org/geo#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n";
const RDF_ROOT: &str = r#"<rdf:RDF xmlns="http://example.org/geo#" xml:base="http://example.org/geo" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">"#;

/// What writers and parsers tend to get wrong.
const AWKWARD: &str = r#"
    :滑坡 a owl:Class ; rdfs:label "滑坡"@zh-CN, "a"@es-a, "slide", "slide"^^xsd:string, "", " ", 'it\'s # "so"' ;
        rdfs:comment """<b> & ]]> "two"
lines\r\n""", "\uE000^" ; # it's a comment
        rdfs:subClassOf [ owl:onProperty :p ; owl:hasValue 1.50 ], [ owl:onProperty :p ; owl:hasValue 1.50 ] ;
        :lists ( :a ( :b [] ) _:shared ), ( "x" "x" 3 ), () ; <http://other.org/2024/1st> _:shared ;
        <http://other.org/v#p> [ :q <http://example.org/geo#a b> ; :坡度（度） :it\'s ] .
    _:x :next _:y . _:y :next _:x ; :name "y" . _:loop rdf:first :a ; rdf:rest _:loop .
    [] a owl:AllDisjointClasses ; owl:members ( :a :b ) ."#;

fn parse(bytes: impl AsRef<[u8]>) -> Result<Ontology, Error> {
    Ontology::parse(Path::new("geo.owl"), bytes.as_ref())
}

fn turtle(body: &str) -> Ontology {
    parse(format!("{PREFIXES}{body}")).unwrap()
}

fn owl_xml(body: &str) -> Result<Ontology, Error> {
    parse(format!(
        r#"<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/geo" ontologyIRI="http://example.org/geo">
        <Prefix name="" IRI="{GEO}"/>{body}</Ontology>"#
    ))
}

fn text(ontology: &Ontology, syntax: Syntax) -> String {
    let mut bytes = Vec::new();
    ontology.write(&mut bytes, syntax).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn lines<'a>(triples: impl Iterator<Item = TripleRef<'a>>) -> BTreeSet<String> {
    triples.map(|triple| triple.to_string()).collect()
}

fn local(iris: Vec<&str>) -> String {
    iris.join(" ").replace(GEO, "")
}

fn node(name: &str) -> NamedNode {
    NamedNode::new_unchecked(Ontology::default().expand(name).replace("geo:", GEO))
}

fn answer(closure: &Closure, query: &str, format: ResultFormat) -> Result<String, Error> {
    let mut out = Vec::new();
    closure.query(query, &mut out, format)?;
    Ok(String::from_utf8(out).unwrap().replace(GEO, ""))
}

#[test]
fn everything_survives_both_syntaxes_and_storage() {
    let deep = format!(":a :p {} :b {} .", "[ :p ".repeat(20_000), "]".repeat(20_000));
    let long = format!(":a :p ( {}) .", "1 ".repeat(5_000));
    for body in [AWKWARD, &deep, &long, ""] {
        let ontology = turtle(body);
        for syntax in [Syntax::Turtle, Syntax::RdfXml] {
            assert!(parse(text(&ontology, syntax)).unwrap() == ontology, "{syntax:?}");
        }
        let stored = serde_json::to_string(&ontology).unwrap();
        assert!(stored == serde_json::to_string(&turtle(body)).unwrap());
        assert!(serde_json::from_str::<Ontology>(&stored).unwrap() == ontology);
    }
    let awkward = turtle(AWKWARD);
    assert_eq!(awkward.objects(":滑坡", "rdfs:subClassOf").len(), 2);
    let written = text(&awkward, Syntax::Turtle);
    for part in
        ["\"滑坡\"@zh-CN", "\"slide\"^^xsd:string", "owl:members ( :a :b )", ":滑坡\n    a owl:Class ;"]
    {
        assert!(written.contains(part), "{part} in {written}");
    }
}

#[test]
fn what_rdf_xml_cannot_hold_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("geo.owl"), turtle(":a :p :b ."));
    good.save(&path).unwrap();
    for body in [":a <http://example.org/12> :b .", r#":a :p "\u0007" ."#] {
        assert_matches!(turtle(body).save(&path), Err(Error::BeyondRdfXml(_)));
        assert_eq!(Ontology::load(&path).unwrap(), good);
        assert_eq!(parse(text(&turtle(body), Syntax::Turtle)).unwrap(), turtle(body));
    }
}

#[test]
fn rdf_xml_is_read_in_any_encoding_with_entities_and_relative_iris() {
    let document = |encoding: &str| {
        format!(
            "<?xml version='1.0' encoding='{encoding}'?>\r\n<!DOCTYPE rdf:RDF [ <!-- <!ENTITY geo 'no'> -->
            <!ENTITY geo \"&site;geo#\" > <!ENTITY site 'http://example.org/'> ]>{RDF_ROOT}
            <滑坡 rdf:ID='a' xml:lang='zh_CN'><名>舟<!-- c -->曲<![CDATA[<&>]]>\r\n&#21439;</名><n xml:lang=''>x</n>
            <p rdf:resource='&geo;b'/><p xml:base='sub/' rdf:resource='c'/></滑坡></rdf:RDF>"
        )
    };
    let expected =
        turtle(r#":a a :滑坡 ; :名 "舟曲<&>\n县"@zh-CN ; :n "x" ; :p :b, <http://example.org/sub/c> ."#);
    let wide = |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for bytes in [
        format!("\u{FEFF}{}", document("UTF-8")).into_bytes(),
        encoding_rs::GBK.encode(&document("GB2312")).0.into_owned(),
        wide(format!("\u{FEFF}{}", document("UTF-16")), u16::to_le_bytes),
        wide(document("UTF-16"), u16::to_be_bytes),
    ] {
        assert_eq!(text(&parse(bytes).unwrap(), Syntax::Turtle), text(&expected, Syntax::Turtle));
    }
    assert_eq!(parse("<urn:a> <urn:p> <urn:b> .").unwrap().len(), 1);
    assert!(parse("<#a> <urn:p> <urn:b> .").unwrap().subjects("urn:p", "urn:b")[0].ends_with("/geo.owl#a"));
}

#[test]
fn bad_files_say_where_and_why() {
    let growing: String =
        (1..12).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10))).collect();
    let with = |entities: &str| format!("<!DOCTYPE r [{entities}]>{RDF_ROOT}<A><p>&e11;</p></A></rdf:RDF>");
    for (input, expected) in [
        (String::new(), "geo.owl:1: the file is empty"),
        ("<html><body>Not found</body></html>".into(), "<html> is not an ontology"),
        ("Prefix(:=<urn:a>)\nOntology()".into(), "hint: geokg reads RDF/XML"),
        (format!("{PREFIXES}:a :p \"x\" .\n:a no:p :b ."), "geo.owl:5: this is not Turtle: The prefix no:"),
        (format!("{RDF_ROOT}\n<A>\n"), "geo.owl:3: the file ends inside"),
        (format!("{RDF_ROOT}\n<A/>\n<no:A/>\n\n</rdf:RDF>"), "geo.owl:3: Unknown prefix"),
        (format!("{RDF_ROOT}</rdf:RDF>{RDF_ROOT}</rdf:RDF>"), "comes after the end"),
        (format!("{RDF_ROOT}{}", "<A><p>".repeat(10_000)), "nest more than"),
        (with(&format!("<!ENTITY e0 ''>{growing}")), "expands too far"),
        (with("<!ENTITY e11 '&e11;'>"), "expands too far"),
        (with("<!ENTITY e11 SYSTEM 'other.txt'>"), "&e11; is not defined in this file"),
    ] {
        let message = parse(&input).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("\nhint: "), "{message}");
    }
    assert!(parse(b"\n# \xBB\xAC\xC6\xC2").unwrap_err().to_string().contains(":2: this is not UTF-8"));
}

#[test]
fn a_file_cut_anywhere_does_not_panic() {
    let xml = text(&turtle(AWKWARD), Syntax::RdfXml);
    (0..xml.trim_end().len()).for_each(|end| assert!(parse(&xml.as_bytes()[..end]).is_err()));
    let source = format!("{PREFIXES}{AWKWARD}");
    (0..source.len()).for_each(|end| drop(parse(&source.as_bytes()[..end])));
}

#[test]
fn owl_xml_maps_to_rdf() {
    let note =
        r#"<Annotation><AnnotationProperty abbreviatedIRI="rdfs:comment"/><Literal>n</Literal></Annotation>"#;
    // `$A` is a class, `$p` an object property, `$d` a data property and `$x` an individual.
    let spelt = |xml: &str| {
        let kinds =
            [("ABC", "Class"), ("pqr", "ObjectProperty"), ("d", "DataProperty"), ("xyz", "NamedIndividual")];
        let names = kinds.into_iter().flat_map(|(names, kind)| names.chars().map(move |name| (name, kind)));
        let xml = xml.replace("$NOTE", note).replace("$int", r#"<Datatype abbreviatedIRI="xsd:int"/>"#);
        names.fold(xml, |xml, (name, kind)| {
            xml.replace(&format!("${name}"), &format!("<{kind} IRI=\"#{name}\"/>"))
        })
    };
    let cases = [
        ("<Import>urn:other</Import>$NOTE", r#"<http://example.org/geo> owl:imports <urn:other> ; rdfs:comment "n" ."#),
        ("<Declaration>$A</Declaration><Declaration>$d</Declaration>", ":A a owl:Class . :d a owl:DatatypeProperty ."),
        (
            "<SubClassOf>$NOTE $A $B</SubClassOf>",
            r#":A rdfs:subClassOf :B . [] a owl:Axiom ; owl:annotatedSource :A ;
               owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :B ; rdfs:comment "n" ."#,
        ),
        (
            "<EquivalentClasses>$A<ObjectUnionOf>$B<ObjectComplementOf>$C</ObjectComplementOf></ObjectUnionOf></EquivalentClasses>",
            ":A owl:equivalentClass [ a owl:Class ; owl:unionOf ( :B [ a owl:Class ; owl:complementOf :C ] ) ] .",
        ),
        (
            "<SubClassOf>$A<ObjectSomeValuesFrom><ObjectInverseOf>$p</ObjectInverseOf>$B</ObjectSomeValuesFrom></SubClassOf>",
            ":A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty [ owl:inverseOf :p ] ; owl:someValuesFrom :B ] .",
        ),
        (
            r#"<SubClassOf>$A<DataMaxCardinality cardinality="2">$d $int</DataMaxCardinality></SubClassOf>"#,
            r#":A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :d ; owl:onDataRange xsd:int ;
               owl:maxQualifiedCardinality "2"^^xsd:nonNegativeInteger ] ."#,
        ),
        (
            r#"<DataPropertyRange>$d<DatatypeRestriction>$int<FacetRestriction facet="http://www.w3.org/2001/XMLSchema#minInclusive">
               <Literal datatypeIRI="http://www.w3.org/2001/XMLSchema#integer">0</Literal></FacetRestriction></DatatypeRestriction></DataPropertyRange>"#,
            ":d rdfs:range [ a rdfs:Datatype ; owl:onDatatype xsd:int ; owl:withRestrictions ( [ xsd:minInclusive 0 ] ) ] .",
        ),
        (
            "<DisjointClasses>$A $B</DisjointClasses><DisjointClasses>$NOTE $A $B $C</DisjointClasses>",
            r#":A owl:disjointWith :B . [] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) ; rdfs:comment "n" ."#,
        ),
        (
            "<SubObjectPropertyOf><ObjectPropertyChain>$p $q</ObjectPropertyChain>$r</SubObjectPropertyOf>
             <TransitiveObjectProperty>$p</TransitiveObjectProperty><HasKey>$A $d</HasKey>",
            ":r owl:propertyChainAxiom ( :p :q ) . :p a owl:TransitiveProperty . :A owl:hasKey ( :d ) .",
        ),
        (
            r#"<ClassAssertion>$A<AnonymousIndividual nodeID="_:g"/></ClassAssertion><SameIndividual>$x $y $z</SameIndividual>
               <ObjectPropertyAssertion><ObjectInverseOf>$p</ObjectInverseOf><AnonymousIndividual nodeID="_:g"/>$x</ObjectPropertyAssertion>"#,
            ":x :p [ a :A ] ; owl:sameAs :y . :y owl:sameAs :z .",
        ),
        (
            "<NegativeObjectPropertyAssertion>$p $x $y</NegativeObjectPropertyAssertion>",
            "[] a owl:NegativePropertyAssertion ; owl:assertionProperty :p ; owl:sourceIndividual :x ; owl:targetIndividual :y .",
        ),
        (
            r#"<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#A</IRI>
               <Literal xml:lang="zh" datatypeIRI="http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral">滑&amp;坡</Literal></AnnotationAssertion>"#,
            r#":A rdfs:label "滑&坡"@zh ."#,
        ),
        (
            r##"<DLSafeRule><Body><ClassAtom>$A<Variable IRI="#v"/></ClassAtom></Body><Head/></DLSafeRule>"##,
            "@prefix s: <http://www.w3.org/2003/11/swrl#> . :v a s:Variable . [] a s:Imp ; s:head () ; s:body
             [ a s:AtomList ; rdf:first [ a s:ClassAtom ; s:classPredicate :A ; s:argument1 :v ] ; rdf:rest () ] .",
        ),
    ];
    for (xml, rdf) in cases {
        let expected = turtle(&format!("<http://example.org/geo> a owl:Ontology . {rdf}"));
        assert_eq!(lines(owl_xml(&spelt(xml)).unwrap().triples()), lines(expected.triples()), "{xml}");
    }
    for (xml, expected) in [
        ("\n<DescriptionGraph/>", "geo.owl:3: the OWL/XML element <DescriptionGraph> is unknown"),
        ("<SubClassOf>$A<ObjectFuzzy/></SubClassOf>", "<ObjectFuzzy> is unknown"),
        ("<SubClassOf>$A $B $C</SubClassOf>", "has 3 parts, and needs 2"),
        (r#"<Declaration><Class abbreviatedIRI="no:A"/></Declaration>"#, "not declared"),
    ] {
        let message = owl_xml(&spelt(xml)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn extending_is_idempotent_and_keeps_blank_nodes_apart() {
    let (a, b) = (
        turtle(&format!("{AWKWARD} :a :p _:n . _:n :q 1 .")),
        turtle(":a :p _:n . _:n :q 2 . @prefix : <urn:z:> ."),
    );
    let (mut ab, mut ba) = (a.clone(), b.clone());
    ab.extend(&b);
    ab.extend(&parse(text(&a, Syntax::RdfXml)).unwrap());
    ba.extend(&a);
    assert_eq!(ab, ba);
    assert_eq!(ab.len(), a.len() + b.len());
}

#[test]
fn a_built_ontology_answers() -> Result<(), Error> {
    let chain = Property {
        characteristics: &[Characteristic::Transitive],
        ..Property::between(":Hazard", ":Hazard")
    };
    let mut ontology = Ontology::default();
    ontology
        .set_prefix("", GEO)?
        .add_class(":Slide", Some(":Hazard"))?
        .add_class(":Loess_slide", Some(":Slide"))?
        .add_class(":Hazard", Some("owl:Thing"))?
        .add_label(":Slide", "滑坡", "zh-CN")?
        .add_label(":Slide", "Landslide", "en")?
        .add_synonym(":Slide", "走山", "zh")?
        .add_object_property(":before", Property { inverse: Some(":after"), ..chain })?
        .add_data_property(":size", Property { allowed: &["small", "large"], ..Property::default() })?
        .add_individual(":x", ":Loess_slide")?
        .add_value(":x", ":size", "large")?
        .add_fact("urn:me", "owl:imports", "urn:other")?;

    assert_eq!(local(ontology.classes()), "Hazard Loess_slide Slide");
    assert_eq!(local(ontology.ancestors(":Loess_slide")), "Hazard Slide");
    assert_eq!(local(ontology.children(":Hazard")), "Slide");
    assert_eq!(local(ontology.instances(":Hazard")), "x");
    assert_eq!(local(ontology.types(":x")), "Loess_slide");
    assert_eq!(local([ontology.domain(":before"), ontology.range(":before")].concat()), "Hazard Hazard");
    assert_eq!(ontology.allowed_values(":size")[0].to_string(), "\"small\"");
    assert_eq!(["zh", "fr"].map(|language| ontology.label(":Slide", language)), ["滑坡", "Landslide"]);
    assert_eq!(ontology.label(":Hazard", "zh"), "Hazard");
    assert_eq!(
        ontology.names(":Slide").last().map(|name| (name.kind, name.text)),
        Some((NameKind::Synonym, "走山"))
    );
    let found = ["LANDSLIDE", "走山", "loess slide", ":x", "nothing"].map(|name| local(ontology.find(name)));
    assert_eq!(found, ["Slide", "Slide", "Loess_slide", "x", ""]);
    assert_eq!(
        serde_json::to_string(&ontology.check().unwrap()).unwrap(),
        r#"{"classes":3,"object_properties":2,"data_properties":1,"individuals":1,"triples":28,"inferred":6,"imports":["urn:other"],"problems":[]}"#
    );

    let before = ontology.clone();
    assert_matches!(ontology.add_class(":New", Some("no scheme")), Err(Error::BadIri { .. }));
    assert_matches!(ontology.add_label(":x", "x", "中文"), Err(Error::BadLanguage(_)));
    assert_eq!(ontology, before);
    Ok(())
}

#[test]
fn concepts_are_individuals_in_a_hierarchy() {
    let chart = turtle(
        ":Era a skos:Concept ; skos:narrower :Period . :Period a skos:Concept . :Age a skos:Concept ; skos:broader :Period .",
    );
    assert_eq!(local(chart.individuals()), "Age Era Period");
    assert_eq!(local(chart.ancestors(":Age")), "Era Period");
    assert_eq!(local(chart.descendants(":Era")), "Age Period");
}

#[test]
fn classes_in_a_cycle_are_each_others_ancestor_once() {
    let ontology = turtle(":滑坡 rdfs:subClassOf :崩滑 . :崩滑 rdfs:subClassOf :滑坡 .");
    assert_eq!(local(ontology.ancestors(":滑坡")), "崩滑");
    assert_eq!(local(ontology.ancestors(":崩滑")), "滑坡");
    assert_eq!(
        ontology.check().unwrap().problems[0].message,
        "崩滑 and 滑坡 form a cycle: they are subclasses of each other"
    );
}

#[test]
fn an_inferred_fact_is_marked_and_explained() {
    let ontology = turtle(
        r#":hit rdfs:range :County . :County rdfs:subClassOf :Place ; rdfs:label "county"@en, "县"@zh ."#,
    );
    let given = Triple::new(node("geo:flow"), node("geo:hit"), node("geo:舟曲"));
    let inferred = Triple::new(node("geo:舟曲"), node("rdf:type"), node("geo:Place"));
    let closure = ontology.reason([given.clone()]).unwrap().with_language("zh");
    assert_eq!(
        [&given, &inferred].map(|triple| closure.inferred().any(|own| own == triple.as_ref())),
        [false, true]
    );
    let explanation = closure.explain(&inferred).unwrap();
    assert_eq!(explanation.steps.last().unwrap().rule, Some(Rule::Subclass));
    assert_eq!(
        explanation.to_string(),
        "1. 县 is a subclass of Place (given)\n2. hit has the range 县 (given)\n3. flow hit 舟曲 (given)\n\
         4. 舟曲 is an instance of 县 (by the range rule, from 2 and 3)\n\
         5. 舟曲 is an instance of Place (by the subclass rule, from 1 and 4)"
    );
    assert!(closure.explain(&Triple::new(node("geo:flow"), node("rdf:type"), node("geo:Place"))).is_none());
}

#[test]
fn inferences_can_be_stated() {
    let stated = r#":p rdfs:subPropertyOf :q . :a :p "x"@zh-CN ."#;
    assert_eq!(turtle(stated).with_inferred().unwrap(), turtle(&format!(r#"{stated} :a :q "x"@zh-CN ."#)));
}

const LINKS: [&str; 10] = [
    "geo:0",
    "geo:1",
    "geo:2",
    "rdf:type",
    "rdfs:subClassOf",
    "rdfs:subPropertyOf",
    "rdfs:domain",
    "rdfs:range",
    "owl:inverseOf",
    "owl:equivalentClass",
];

/// Every rule on every pair of facts, until nothing is new.
fn naive(mut facts: BTreeSet<[&'static str; 3]>) -> BTreeSet<[&'static str; 3]> {
    let levels =
        [("rdfs:subClassOf", "owl:equivalentClass"), ("rdfs:subPropertyOf", "owl:equivalentProperty")];
    loop {
        let mut new = Vec::new();
        for (&[s, p, o], &[a, b, c]) in
            facts.iter().flat_map(|one| facts.iter().map(move |other| (one, other)))
        {
            let transitive = levels.iter().any(|level| level.0 == p)
                || facts.contains(&[p, "rdf:type", "owl:TransitiveProperty"]);
            new.extend((transitive && b == p && a == o).then_some([s, p, c]));
            new.extend((b == "owl:inverseOf" && c == p).then_some([o, a, s]));
            new.extend(match (b, c) {
                ("rdfs:subClassOf", _) if p == "rdf:type" && a == o => Some([s, p, c]),
                _ if a != p => None,
                ("rdfs:subPropertyOf", _) => Some([s, c, o]),
                ("rdfs:domain", _) => Some([s, "rdf:type", c]),
                ("rdfs:range", _) => Some([o, "rdf:type", c]),
                ("owl:inverseOf", _) => Some([o, c, s]),
                ("rdf:type", "owl:SymmetricProperty") => Some([o, p, s]),
                _ => None,
            });
            for (under, same) in levels {
                new.extend((p == same).then_some([[s, under, o], [o, under, s]]).into_iter().flatten());
                new.extend((p == under && [a, b, c] == [o, p, s]).then_some([s, same, o]));
            }
        }
        let known = facts.len();
        facts.extend(
            new.into_iter().filter(|&[s, p, o]| s != o || levels.iter().all(|&(a, b)| p != a && p != b)),
        );
        if facts.len() == known {
            return facts;
        }
    }
}

fn any_fact() -> impl Strategy<Value = [&'static str; 3]> {
    use prop::sample::select;
    let thing = || select(&["geo:0", "geo:1", "geo:2", "geo:3", "geo:4", "geo:5", "geo:6"][..]);
    let property = || select(&LINKS[..3]);
    let between = select(&["rdfs:subPropertyOf", "owl:inverseOf", "owl:equivalentProperty"][..]);
    let kind = select(&["owl:TransitiveProperty", "owl:TransitiveProperty", "owl:SymmetricProperty"][..]);
    prop_oneof![
        6 => (thing(), property(), thing()),
        4 => (thing(), select(&LINKS[3..]), thing()),
        2 => (property(), between, prop_oneof![9 => property(), 1 => select(&LINKS[..])]),
        2 => (property(), Just("rdf:type"), kind),
    ]
    .prop_map(Into::into)
}

proptest! {
    #[test]
    fn reasoning_agrees_with_the_naive_way(facts in prop::collection::vec(any_fact(), 0..20)) {
        let triple = |&[s, p, o]: &[&str; 3]| Triple::new(node(s), node(p), node(o));
        let closure = Ontology::default().reason(facts.iter().map(triple)).unwrap();
        let expected: Vec<_> = naive(facts.iter().copied().collect()).iter().map(triple).collect();
        let all: Vec<_> = closure.matching(None, None, None).collect();
        let triples = all.iter().filter_map(|&fact| closure.triple(fact));
        prop_assert_eq!(lines(triples), lines(expected.iter().map(Triple::as_ref)));

        for (fact, mask) in all.iter().zip(0..24) {
            let ids = |fact: &geo_kg::Fact| [fact.subject, fact.predicate, fact.object];
            let pattern = [0, 1, 2].map(|at| (mask >> at & 1 == 1).then_some(ids(fact)[at]));
            let fits = |other: &&geo_kg::Fact| (0..3).all(|at| pattern[at].is_none_or(|id| id == ids(other)[at]));
            let found: BTreeSet<_> = closure.matching(pattern[0], pattern[1], pattern[2]).map(|it| ids(&it)).collect();
            prop_assert_eq!(found, all.iter().filter(fits).map(ids).collect::<BTreeSet<_>>());
            let steps = closure.explain(closure.triple(*fact).unwrap()).unwrap().steps;
            prop_assert!(steps.iter().all(|step| step.fact.inferred != step.premises.is_empty()));
        }
    }
}

#[test]
fn problems_are_told_in_words() {
    use ProblemKind::*;
    let sizes = r#":d rdfs:range :Size . :Size owl:equivalentClass [ owl:oneOf ( "big" 1 ) ] ."#;
    let cases: &[(&str, &[(ProblemKind, &str)])] = &[
        (":A owl:equivalentClass :B ; rdfs:subClassOf :A, :B .", &[]),
        (":p rdfs:subPropertyOf :q . :q rdfs:subPropertyOf :p .", &[(Cycle, "p and q form a cycle")]),
        (
            r#":A owl:disjointWith :B . :B owl:disjointWith :A . :p rdfs:domain :B . :x a :A ; :p :y ; rdfs:label "舟曲" ."#,
            &[(Disjoint, "舟曲 is an instance of both A and B")],
        ),
        (
            "[] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) . :D rdfs:subClassOf :A, :C .",
            &[(Disjoint, "D can have no instances: it falls under both A and C")],
        ),
        (":A owl:disjointWith :B ; rdfs:subClassOf :B .", &[(Disjoint, "A can have no instances")]),
        (
            ":p owl:propertyDisjointWith :q . :x :p :y ; :q :y, :z .",
            &[(Disjoint, "x is linked to y by both p and q")],
        ),
        (r#":p a owl:ObjectProperty . :x :p "y", :y ."#, &[(ValueKind, r#"p of x is "y", a literal where"#)]),
        (":d rdfs:range xsd:string . :x :d :y .", &[(ValueKind, "an individual where a literal")]),
        (
            r#":d rdfs:range xsd:decimal . :x :d 1, 2.5, "3"^^xsd:int, "4 m" ."#,
            &[(Datatype, r#""4 m", of type string"#)],
        ),
        (":d rdfs:range xsd:positiveInteger . :x :d 1, 2.0, 0 .", &[(Datatype, r#""0""#)]),
        (
            r#":d rdfs:range xsd:date . :x :d "2010-08-07"^^xsd:date, "2010-13-07"^^xsd:date ."#,
            &[(Datatype, "not a valid date")],
        ),
        (
            &format!(r#"{sizes} :x :d "big", 1.0, "huge" ."#),
            &[(NotAllowed, r#""huge", but only these are allowed: "1" and "big""#)],
        ),
        (
            ":p rdfs:range [ owl:oneOf ( :a :b ) ] . :c owl:sameAs :a . :x :p :a, :c, :e .",
            &[(NotAllowed, "p of x is e")],
        ),
    ];
    for (body, expected) in cases {
        let problems = turtle(body).check().unwrap().problems;
        assert_eq!(problems.len(), expected.len(), "{problems:?}");
        for (problem, (kind, words)) in problems.iter().zip(*expected) {
            assert!(problem.kind == *kind && problem.message.contains(words), "{problem:?}");
        }
    }
    let extra = Triple::new(node("geo:x"), node("geo:d"), Literal::from("tiny"));
    assert_eq!(turtle(sizes).reason([extra]).unwrap().problems()[0].subject, Some(format!("{GEO}x")));
}

#[test]
fn sparql_sees_given_and_inferred_facts() {
    use ResultFormat::*;
    let closure =
        turtle(r#":A rdfs:subClassOf :B . :x a :A ; :note "=1+1", -2, "a,\"b\"" ."#).reason([]).unwrap();
    for (query, format, expected) in [
        ("SELECT ?c ?none { :x a ?c } ORDER BY ?c", Tsv, "c\tnone\nA\t\nB\t\n"),
        ("SELECT ?c { GRAPH <urn:geokg:inferred> { :x a ?c } }", Tsv, "c\nB\n"),
        (
            "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g",
            Csv,
            "g,n\nurn:geokg:inferred,1\n",
        ),
        ("SELECT ?c FROM <urn:geokg:inferred> { :x a ?c }", Tsv, "c\nB\n"),
        ("SELECT ?n { :x :note ?n } ORDER BY STR(?n)", Csv, "n\n-2\n'=1+1\n\"a,\"\"b\"\"\"\n"),
        ("ASK { :x a/rdfs:subClassOf+ :B }", Tsv, "true\n"),
        (
            "ASK { { :unknown ?p ?o } UNION { GRAPH :other { ?s ?p ?o } } }",
            Json,
            "{\"head\":{},\"boolean\":false}\n",
        ),
        ("CONSTRUCT { ?s :is :b } { ?s a :B }", Csv, "subject,predicate,object\nx,is,b\n"),
        (
            "SELECT ?s { ?s a :B }",
            Json,
            "{\"head\":{\"vars\":[\"s\"]},\"results\":{\"bindings\":[{\"s\":{\"type\":\"uri\",\"value\":\"x\"}}]}}\n",
        ),
    ] {
        assert_eq!(answer(&closure, query, format).unwrap(), expected, "{query}");
    }
    let nested = |depth| format!("ASK {}{}", "{".repeat(depth), "}".repeat(depth));
    assert_eq!(answer(&closure, &nested(19_000), Tsv).unwrap(), "true\n");
    for query in [
        "SELECT",
        "DELETE WHERE { ?s ?p ?o }",
        "SELECT * { SERVICE <urn:elsewhere> { ?s ?p ?o } }",
        &nested(50_000),
    ] {
        assert_matches!(answer(&closure, query, Tsv), Err(Error::BadQuery { .. }));
    }
    assert_matches!(closure.query("SELECT * { ?s ?p ?o }", &mut &mut [0; 4][..], Tsv), Err(Error::Output(_)));
}

#[test]
fn ontologies_and_closures_cross_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<Ontology>();
    shared::<Closure>();
}
