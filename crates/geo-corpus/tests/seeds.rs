//! Patterns, seeds, and the table that goes out and comes back.

use std::path::Path;

use geo_core::{Annotation, Document, Tagger, Term};
use geo_corpus::{Grammar, Patterns, Result, Seed, correct_terms, parse_terms, seeds, write_seeds};

const GRAMMAR: &str = r#"
patterns = [
  { regex = '{trigger}(?<METHOD>{phrase}{head})', reject = '^该' },
  { regex = '{METHOD}、(?<METHOD>{phrase}{head})', repeat = true },
  '{METHOD}\((?<METHOD>[A-Z]+)\)',
  '(?<other>{METHOD})所',
]
generic = ["研究方法"]
fragments = { phrase = '\p{Han}{1,8}' }
words = { trigger = ["采用|利用"], head = ["法", "模型"], other = [] }
"#;

fn patterns(grammar: &str) -> Result<Patterns> {
    Patterns::new(
        &[Grammar::parse("rules.toml", grammar)?],
        &["METHOD".into()],
        &[Term::new("遥感", "METHOD")],
    )
}

fn names(text: &str) -> Vec<String> {
    patterns(GRAMMAR).unwrap().tag(text).unwrap().entities().map(|entity| entity.text().to_owned()).collect()
}

#[test]
fn patterns_build_on_each_other() {
    assert_eq!(
        names("采用 信息量模型、证据权法、层次 分析法（ＡＨＰ）。"),
        ["信息量模型", "证据权法", "层次 分析法", "ＡＨＰ"]
    );
    assert_eq!(names("遥感所利用遥感。"), ["遥感"]);
    assert!(names("采用该模型。采用研究方法。\u{F0000}").is_empty());
}

#[test]
fn a_faulty_grammar_says_what_is_wrong() {
    let cases = [
        ("patterns = ['(?<METHOD>{nothing})']", "`nothing` is no entity type"),
        ("patterns = ['(?<METHOD>a']", "unclosed group"),
        ("patterns = ['a']", "no group names"),
        ("patterns = ['{a}']\nfragments = { a = '{a}' }", "includes itself"),
        ("\npattern = []", "line 2"),
    ];
    for (grammar, finding) in cases {
        let message = patterns(grammar).unwrap_err().to_string();
        assert!(message.starts_with("rules.toml: ") && message.contains(finding), "{message}");
    }
}

#[test]
fn seeds_are_counted_across_spellings_with_an_example() {
    let documents = ["引言。采用证据权法。", "利用证据 权法。利用证据权法与遥感。"].map(Document::new);
    let seeds = seeds(&patterns(GRAMMAR).unwrap(), &documents).unwrap();
    assert_eq!(
        seeds[0],
        Seed {
            term: Term::new("证据权法", "METHOD"),
            count: 3,
            quality: 2.0 / 3.0,
            example: "采用证据权法。".into()
        }
    );
    assert_eq!(seeds.len(), 2);
}

#[test]
fn a_seed_that_patterns_seldom_confirm_ranks_below_a_rarer_one() {
    let texts = [
        "采用证据权法。",
        "利用证据权法。",
        "采用看法。采用看法。看法、看法与看法。",
        "利用看法。看法不一，看法各异。",
    ];
    let seeds = seeds(&patterns(GRAMMAR).unwrap(), &texts.map(Document::new)).unwrap();
    assert_eq!(
        seeds.iter().map(|seed| (seed.term.text.as_str(), seed.count)).collect::<Vec<_>>(),
        [("证据权法", 2), ("看法", 3)]
    );
}

#[test]
fn corrections_add_retype_and_drop_terms() {
    let terms = ["tuff", "lead", "basin", "marl"].map(|text| Term::new(text, "ROCK"));
    let mut corrected = Document::new("The basin has lead and chert.");
    corrected.set_entities(vec![Annotation::new(14..18, "METAL"), Annotation::new(23..28, "ROCK")]).unwrap();
    let expected = [("chert", "ROCK"), ("lead", "METAL"), ("tuff", "ROCK"), ("marl", "ROCK")];
    assert_eq!(
        correct_terms(&terms, &[corrected]).unwrap(),
        expected.map(|(text, label)| Term::new(text, label))
    );
}

fn parse(table: &str) -> Result<Vec<Term>> {
    parse_terms(Path::new("seeds.tsv"), table)
}

#[test]
fn a_table_holds_no_formula_and_reads_back() {
    let terms = ["=cmd()", "a, \"b\"", "#1 shaft", "'-x", "滑坡"].map(|text| Term::new(text, "METHOD"));
    let seeds =
        terms.clone().map(|term| Seed { term, count: 1, quality: 0.5, example: "@SUM(A1); x".into() });
    for separator in *b"\t,;" {
        let mut table = Vec::new();
        write_seeds(&mut table, &seeds, separator).unwrap();
        let table = String::from_utf8(table).unwrap();
        assert_eq!((table.matches("'=cmd").count(), table.matches("'@SUM").count()), (1, 5));
        assert_eq!(parse(&table).unwrap(), terms);
    }
}

#[test]
fn a_table_may_come_back_from_a_spreadsheet_in_any_form() {
    let forms = [
        ",iron ore,,ORE\n,滑坡,,ＯＲＥ.",
        "iron ore\tORE\n滑坡\tORE",
        "My seeds;;\r\n;;\r\nTerm;Type;Count\r\niron ore;ORE;3\r\n;;\r\n滑坡 ; ore ;1\r\n",
        "count,type,term\n3,ORE,\"iron ore\"\n1,ORE,滑坡\n",
        "# mine\niron ore，ORE\n\n滑坡，ORE",
    ];
    for form in forms {
        assert_eq!(parse(form).unwrap(), [Term::new("iron ore", "ORE"), Term::new("滑坡", "ORE")], "{form}");
    }
    assert!(
        parse("a\tX\niron ore\n")
            .unwrap_err()
            .to_string()
            .starts_with("seeds.tsv:2: the row \"iron ore\" has no type")
    );
    assert_eq!(
        parse("basalt\tROCK\nname\tLABEL\ntuff\tROCK").unwrap().len(),
        3,
        "a row that looks like a header"
    );
    assert_eq!(parse("Sentinel-1\nALOS DEM\nSRTM DEM").unwrap().len(), 3);
    assert!(
        parse("ROCK\tbasalt\nROCK\ttuff\nORE\ttin").unwrap_err().to_string().contains("too many to be types")
    );
    assert!(parse("term\ttype\n").unwrap_err().to_string().starts_with("seeds.tsv: is empty"));
}

#[test]
fn a_capture_never_cuts_a_latin_word() {
    let found = patterns("patterns = ['(?<METHOD>[a-z]+ic survey)']")
        .unwrap()
        .tag("Seismic survey, magnetic surveying, gravimetric survey.")
        .unwrap();
    assert_eq!(found.entities().map(|entity| entity.text()).collect::<Vec<_>>(), ["gravimetric survey"]);
}
