//! Whether a text is Chinese, English or neither.

use crate::is_unspaced;

/// Words that any English prose has, and those of other languages in Latin letters.
const ENGLISH: &[&str] = &[
    "the", "of", "and", "to", "is", "are", "was", "were", "for", "with", "by", "from", "on", "this", "that",
    "at", "using", "based",
];
const OTHER: &[&str] = &[
    "de", "la", "el", "los", "las", "del", "en", "y", "que", "para", "por", "con", "una", "le", "les", "des",
    "du", "et", "dans", "pour", "sur", "une", "est", "der", "die", "das", "und", "von", "mit", "im", "für",
    "den", "ist", "da", "dos", "em", "com", "uma", "na", "di", "della", "il", "che", "nel", "dan", "yang",
    "untuk", "pada", "dengan", "ve", "ile", "bir", "için", "het", "een", "van", "och", "się", "và", "của",
];
/// So many Latin words with no English one among them are not English.
const TELLING: usize = 25;
/// Only the start of a long text is looked at.
const SAMPLE: usize = 1 << 14;

/// A language that geokg reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Language {
    /// In simplified or traditional characters.
    #[serde(rename = "zh")]
    Chinese,
    /// In any spelling.
    #[serde(rename = "en")]
    English,
}

impl Language {
    /// `zh` or `en`.
    pub fn code(self) -> &'static str {
        self.pick(["zh", "en"])
    }

    /// Its own of a Chinese and an English thing.
    pub fn pick<T>(self, [chinese, english]: [T; 2]) -> T {
        if self == Self::Chinese { chinese } else { english }
    }

    /// That of `text`, unless it is another. A line of formulas or figures counts as English, in which it has no names.
    pub fn of(text: &str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(SAMPLE)];
        let (mut han, mut kana, mut foreign) = (0, 0, 0);
        for c in text.chars().filter(|c| !c.is_ascii()) {
            match c {
                '\u{3040}'..='\u{30FA}' => kana += 1,
                _ if is_unspaced(c) => han += 1,
                // Past Latin, and short of its further accents and of symbols; or Korean.
                '\u{370}'..='\u{1CFF}' | '\u{AC00}'..='\u{D7AF}' => foreign += 1,
                _ => {}
            }
        }
        let (mut words, mut english, mut other) = (0, 0, 0);
        for word in text
            .split(|c: char| !c.is_alphabetic() || c >= '\u{370}' && !matches!(c, 'Ḁ'..='ỿ'))
            .filter(|word| !word.is_empty())
        {
            words += 1;
            english +=
                usize::from(word.len() <= 5 && ENGLISH.iter().any(|known| known.eq_ignore_ascii_case(word)));
            other += usize::from(word.len() <= 6 && OTHER.contains(&word));
        }
        if 10 * kana > han + words || foreign > 2 * (han + words) + 4 {
            None
        } else if han > 0 && (han >= 2 * english + words / 4) {
            Some(Self::Chinese)
        } else {
            (other <= 2 * english + 1 && (words < TELLING || english > 0 || !text.contains('.')))
                .then_some(Self::English)
        }
    }
}
