//! Offsets, sentences, tokens and terms.

use std::assert_matches;

use geo_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn surfaces(text: &str, spans: Vec<Span>) -> Vec<&str> {
    spans.into_iter().map(|span| &text[span]).collect()
}

fn found(tagger: &dyn Tagger, text: &str) -> Vec<(usize, usize, String)> {
    let (document, offsets) = (tagger.tag(text).unwrap(), CharOffsets::new(text));
    let ranges =
        document.annotations().iter().map(|entity| (offsets.char_range(entity.span), entity.label.clone()));
    ranges.map(|(range, label)| (range.start, range.end, label)).collect()
}

fn terms(pairs: &[(&str, &str)]) -> Vec<Term> {
    pairs.iter().map(|&(text, label)| Term::new(text, label)).collect()
}

#[test]
fn spans_point_into_the_untouched_text() {
    let rocks = Dictionary::new(&terms(&[("花岗岩", "ROCK"), ("10km", "DEPTH"), ("m", "UNIT")])).unwrap();
    assert_eq!(
        found(&rocks, "已取样。深１０㎞处见花岗岩。"),
        [(5, 8, "DEPTH".into()), (10, 13, "ROCK".into())]
    );
}

#[test]
fn latin_terms_match_whole_words() {
    let metals = Dictionary::new(&terms(&[("tin", "A"), ("ore", "A"), ("tin o", "B")])).unwrap();
    assert_eq!(
        found(&metals, "Before testing, tin ore was dried."),
        [(16, 19, "A".into()), (20, 23, "A".into())]
    );
    assert_eq!(found(&metals, "见TIN矿"), [(1, 4, "A".into())]);
}

#[test]
fn a_term_does_not_reach_across_a_title_or_paragraph() {
    let slides = Dictionary::new(&terms(&[("滑坡", "HAZARD")])).unwrap();
    assert_eq!(slides.find(&Document::paper("表面光滑", "坡面光滑\n\n坡度较大")).unwrap(), []);
}

#[test]
fn folding_joins_spellings_but_keeps_powers() {
    assert_eq!(fold(" Ｌａｎｄｓａｔ  8 影\u{200B}像"), "landsat 8影像");
    assert_eq!(fold("Mann–Kendall"), fold("mann-kendall"));
    assert_eq!(fold("Ce\u{301}vennes"), fold("Cévennes"));
    assert_ne!(fold("10⁴"), fold("104"));
}

#[test]
fn smart_case_tells_names_from_words() {
    let names =
        Dictionary::with_rules(&terms(&[("SWAT", "A"), ("Turkey", "B"), ("InVEST", "A")]), Case::Smart, None)
            .unwrap();
    assert_eq!(found(&names, "swat a turkey, invest, SWAT TURKEY").len(), 2);
}

#[test]
fn the_papers_order_lets_an_earlier_type_win() {
    let terms = terms(&[("三峡库区", "LOCATION"), ("库区模型", "METHOD")]);
    let priority = ["METHOD".to_owned(), "LOCATION".to_owned()];
    assert_eq!(found(&Dictionary::new(&terms).unwrap(), "三峡库区模型"), [(0, 4, "LOCATION".into())]);
    let paper = Dictionary::with_rules(&terms, Case::Ignore, Some(&priority)).unwrap();
    assert_eq!(found(&paper, "三峡库区模型"), [(2, 6, "METHOD".into())]);
}

#[test]
fn sentences_end_where_a_reader_would_stop() {
    let cases: &[&[&str]] = &[
        &["他说：“已滑动。”", "随后撤离！"],
        &["坡高12.5m,坡度大.", "结果表明稳定."],
        &["Li et al. (2019) mapped Mt. Etna, e.g. Fig. 2. ", "It is 3.5 km. ", "J. Smith agreed."],
        &["标题\r\n", "正文。"],
        &["Landslides along the reservoir were mapped in the Three\nGorges area of Hubei. ", "Done."],
    ];
    for sentences in cases {
        let text = sentences.concat();
        assert_eq!(
            surfaces(&text, split_sentences(&text)),
            sentences.iter().map(|s| s.trim()).collect::<Vec<_>>()
        );
    }
    assert_eq!(split_sentences(" \n\n"), []);
}

#[test]
fn a_title_is_its_own_sentence_however_long() {
    let title = "Mapping the susceptibility of slopes to landslides in the upper basin";
    let paper = Document::paper(title, "pH was measured.");
    assert_eq!(surfaces(paper.text(), paper.sentences()), [title, "pH was measured."]);
}

#[test]
fn mixed_text_is_words_and_characters() {
    let text = "锆石U-Pb年龄 125.3Ma, 𠮷村";
    let all = Span::new(0, text.len());
    assert_eq!(
        surfaces(text, Words.tokenize(text, all)),
        ["锆", "石", "U", "-", "Pb", "年", "龄", "125.3Ma", ",", "𠮷", "村"]
    );
    assert_eq!(Characters.tokenize(text, all).len(), 18);
}

#[test]
fn a_segmenter_cuts_new_text_like_its_corpus() {
    let learn = |text: &str, tokens: &[(usize, usize)]| {
        let mut document = Document::new(text);
        let tokens = tokens.iter().map(|&token| token.into()).collect();
        document.set_structure(Structure { tokens, ..Default::default() }).unwrap();
        Segmenter::learn(&[document])
    };
    assert_eq!(learn("GIS", &[(0, 1), (1, 2), (2, 3)]), Segmenter::Characters);
    let (words, text) = (learn("花岗岩Cu-bearing", &[(0, 9), (9, 19)]), "见花岗岩和Cu-bearing花岗");
    let tokens = words.tokenize(text, Span::new(0, text.len()));
    assert_eq!(surfaces(text, tokens), ["见", "花岗岩", "和", "Cu-bearing", "花", "岗"]);
}

#[test]
fn a_document_refuses_spans_that_cut_a_character() {
    let mut document = Document::new("砂岩");
    for span in [0..2, 3..9, 3..3] {
        assert_matches!(
            document.set_entities(vec![Annotation::new(span, "ROCK")]),
            Err(Error::BadSpan { .. })
        );
    }
}

#[test]
fn splits_are_seeded_and_lose_nothing() {
    let corpus: Corpus = (0..20).map(|n| Document::new(n.to_string())).collect();
    let parts = corpus.clone().split([8, 1, 1], 7);
    assert_eq!(parts.each_ref().map(|part| part.len()), [16, 2, 2]);
    assert_eq!(parts, corpus.clone().split([8, 1, 1], 7));
    assert_ne!(parts, corpus.clone().split([8, 1, 1], 8));
    assert!(corpus.iter().all(|document| parts.iter().any(|part| part.contains(document))));
}

/// Algorithm 1 of the geohazard paper, as it is written.
fn algorithm_1(text: &[char], terms: &[(String, usize)]) -> Vec<(usize, usize, usize)> {
    let (mut taken, mut spans) = (vec![false; text.len()], Vec::new());
    for (class, length) in (0..3).flat_map(|class| (1..=4).rev().map(move |length| (class, length))) {
        for (start, window) in text.windows(length).enumerate() {
            if terms.contains(&(window.iter().collect(), class))
                && !taken[start..start + length].contains(&true)
            {
                taken[start..start + length].fill(true);
                spans.push((start, start + length, class));
            }
        }
    }
    spans.sort_unstable();
    spans
}

fn leftmost_longest(text: &[char], terms: &[(String, usize)]) -> Vec<(usize, usize, usize)> {
    let (mut start, mut spans) = (0, Vec::new());
    while start < text.len() {
        let known = |end| {
            terms
                .iter()
                .find(|term| term.0 == String::from_iter(&text[start..end]))
                .map(|term| (start, end, term.1))
        };
        let longest = (start + 1..=text.len()).rev().find_map(known);
        spans.extend(longest);
        start = longest.map_or(start + 1, |(_, end, _)| end);
    }
    spans
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn matching_agrees_with_plain_search(text in "[山水石]{0,30}", mut terms in prop::collection::vec(("[山水石]{1,4}", 0..3usize), 1..8)) {
        terms.sort_by_key(|term| term.1);
        let matcher = TermMatcher::new(terms.iter().map(|(term, class)| (term.as_str(), *class)), Case::Ignore).unwrap();
        let find = |order| matcher.find(&text, order).iter().map(|m| (m.span.start / 3, m.span.end / 3, m.class)).collect::<Vec<_>>();
        let chars: Vec<char> = text.chars().collect();
        prop_assert_eq!(find(MatchOrder::ByClass), algorithm_1(&chars, &terms));
        prop_assert_eq!(find(MatchOrder::LeftmostLongest), leftmost_longest(&chars, &terms));
    }

    #[test]
    fn tokens_cover_every_visible_character_once(text in "[aZ1.。！”) \r\n岩𠮷㎞é-]{0,200}") {
        let document = Document::new(&*text);
        for tokenizer in [&Words as &dyn Tokenizer, &Characters] {
            let joined: String = tokenizer.sentences(&document).iter().flat_map(Sentence::surfaces).collect();
            prop_assert_eq!(joined, text.split_whitespace().collect::<String>());
        }
    }

    #[test]
    fn code_points_and_bytes_convert_both_ways(text in "[a岩𠮷é]{0,150}") {
        let offsets = CharOffsets::new(&text);
        let edges: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        for (index, &byte) in edges.iter().enumerate() {
            prop_assert_eq!(offsets.span(0..index), Some(Span::new(0, byte)));
            prop_assert_eq!(offsets.char_range(Span::new(0, byte)), 0..index);
        }
        prop_assert_eq!(offsets.span(0..edges.len()), None);
    }
}
