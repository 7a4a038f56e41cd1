"""Dictionary labelling, from files to JSON Lines. Usage: dictionary_peer.py pyahocorasick|spacy TERMS TEXTS"""

import json
import sys
from collections.abc import Callable

Finder = Callable[[str], list[tuple[int, int, str]]]


def automaton(terms: list[list[str]]) -> Finder:
    import ahocorasick

    matcher = ahocorasick.Automaton()
    for term, label in terms:
        matcher.add_word(term.lower(), (len(term), label))
    matcher.make_automaton()
    return lambda text: [(end + 1 - size, end + 1, label) for end, (size, label) in matcher.iter_long(text.lower())]


def phrase_matcher(terms: list[list[str]]) -> Finder:
    import spacy

    nlp = spacy.blank("zh")
    matcher = spacy.matcher.PhraseMatcher(nlp.vocab, attr="LOWER")
    for label in {label for _, label in terms}:
        matcher.add(label, [nlp.make_doc(term) for term, own in terms if own == label])

    def find(text: str) -> list[tuple[int, int, str]]:
        spans = spacy.util.filter_spans(matcher(nlp.make_doc(text), as_spans=True))
        return [(span.start_char, span.end_char, span.label_) for span in spans]

    return find


def main() -> None:
    with open(sys.argv[2], encoding="utf-8") as file:
        terms = [line.rstrip("\n").split("\t") for line in file][1:]
    find = {"pyahocorasick": automaton, "spacy": phrase_matcher}[sys.argv[1]](terms)
    with open(sys.argv[3], encoding="utf-8") as file:
        for record in map(json.loads, file):
            text = record["text"]
            found = [{"start": a, "end": b, "label": label, "text": text[a:b]} for a, b, label in find(text)]
            print(json.dumps(record | {"entities": found}, ensure_ascii=False))


if __name__ == "__main__":
    main()
