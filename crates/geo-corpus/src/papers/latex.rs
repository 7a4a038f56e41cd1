//! The LaTeX that bibliographies hold, as plain text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::typography::Script;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"\\(?<accent>[`'^"~=.]|[cvuHkrd](?-u:\b))\s*(?:\{\\?(?<letter>\pL)\}|\\?(?<bare>\pL))"#,
        r"(?<script>\^|_|\\textsuperscript|\\textsubscript)\{(?<group>[^{}]*)\}",
        r"\^(?<power>\d)",
        r"\$_(?<index>\d)\$",
        r"\\(?<command>[a-zA-Z]+)(?<gap> |\{\}?)?",
        r"\\(?<escaped>.)",
        r"\$(?<math>[^$]*[\\^_<>][^$]*[^$ ]|[<>=a-zA-Z])\$",
        r"``|''|[{}]|~\pL",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

const ACCENTS: [&str; 2] = [
    "`'^\"~=.cvuHkrd",
    "\u{300}\u{301}\u{302}\u{308}\u{303}\u{304}\u{307}\u{327}\u{30C}\u{306}\u{30B}\u{328}\u{30A}\u{323}",
];

/// Commands and their characters. Any other keeps its name, unless it only formats text.
const SYMBOLS: &str = "ss ß o ø O Ø l ł L Ł ae æ AE Æ oe œ aa å AA Å i ı backslash \\ times × pm ± sim ~ asciitilde ~ approx ≈ \
    degree ° circ ° less < greater > leq ≤ le ≤ geq ≥ ge ≥ endash – emdash — minus − cdot · quoteright ’ quoteleft ‘ quotesingle ' \
    quotedblleft “ quotedblright ” copyright © registered ® underscore _ bar | dots … ldots … perthousand ‰ alpha α beta β gamma γ \
    delta δ Delta Δ epsilon ε theta θ kappa κ lambda λ mu μ pi π rho ρ sigma σ tau τ phi φ chi χ omega ω varepsilon ε varphi φ eta η zeta ζ nu ν xi ξ psi ψ \
    Sigma Σ sum Σ Phi Φ Omega Ω Gamma Γ asciicircum ^ infty ∞ rightarrow → prime ′";

const SWITCHES: &[&str] =
    &["it", "bf", "rm", "em", "sc", "tt", "sl", "itshape", "bfseries", "relax", "par", "left", "right"];

pub(super) fn plain(latex: &str) -> Cow<'_, str> {
    MARKUP.replace_all(latex, |found: &Captures| {
        let part = |name| found.name(name).map(|part| part.as_str());
        if let Some(accent) = part("accent") {
            let mark = ACCENTS[0].find(accent).and_then(|index| ACCENTS[1].chars().nth(index));
            part("letter").or(part("bare")).unwrap_or_default().chars().chain(mark).nfc().collect()
        } else if let Some(text) = part("group").or(part("power")).or(part("index")) {
            let lowered = part("index").is_some() || matches!(part("script"), Some("_" | "\\textsubscript"));
            if lowered { Script::Lowered } else { Script::Raised }.apply(&plain(text)).into_owned()
        } else if let Some(command) = part("command") {
            let mut words = SYMBOLS.split(' ');
            let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
            let symbol =
                pairs.find(|(name, _)| *name == command.trim_start_matches("text")).map(|(_, symbol)| symbol);
            let formats = part("gap") == Some("{") || SWITCHES.contains(&command);
            let symbol = symbol.unwrap_or(if formats { "" } else { command });
            let spaced = part("gap") == Some(" ") && command.len() > 2 && !symbol.is_empty();
            [symbol, if spaced { " " } else { "" }].concat()
        } else if let Some(math) = part("math") {
            plain(math).into_owned()
        } else {
            match part("escaped").unwrap_or(&found[0]) {
                "," | ";" | "\\" => " ".to_owned(),
                "-" | "/" => String::new(),
                escaped if found[0].starts_with('\\') => escaped.to_owned(),
                "``" | "''" => "\"".to_owned(),
                other => other.strip_prefix('~').map_or_else(String::new, |letter| format!(" {letter}")),
            }
        }
    })
}
