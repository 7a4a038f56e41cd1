//! Raised and lowered text as plain characters, and wrapped lines as one.

use std::borrow::Cow;

use geo_core::is_unspaced;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Script {
    /// A raised number must not run on from the one before it: where Unicode has no raised form
    /// of it, `^` comes first.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        const LEVEL: &str = "0123456789+-−–=()";
        let forms = match self {
            Self::Level => return text.into(),
            Self::Raised => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾",
            Self::Lowered => "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎",
        };
        let form = |c: char| {
            let narrow = geo_core::narrow(c);
            let kept = Some(c).filter(|c| c.is_whitespace() || *c == ',');
            LEVEL
                .chars()
                .zip(forms.chars())
                .find(|&(level, _)| level == narrow)
                .map(|(_, form)| form)
                .or(kept)
        };
        let is_number = || text.trim_start_matches([' ', '+', '-', '−']).starts_with(char::is_numeric);
        match text.chars().map(form).collect::<Option<String>>() {
            Some(all) => all.into(),
            None if self == Self::Raised && is_number() => format!("^{text}").into(),
            None => text.into(),
        }
    }
}

/// Whether no space goes beside `c`: a Chinese character or mark.
pub(crate) fn is_tight(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{3000}'..='\u{303F}' | '！'..='～')
}

/// Whether a line break between these two stood for a space.
pub(crate) fn needs_space(before: &str, after: &str) -> bool {
    let broken = before.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let broken = broken && !["and ", "or ", "to "].iter().any(|word| after.starts_with(word));
    !(before.is_empty() || broken || before.ends_with(is_tight) || after.starts_with(is_tight))
}
