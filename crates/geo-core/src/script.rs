use serde::{Deserialize, Serialize};

/// Whether `c` belongs to a script written without spaces: Han, or Japanese kana.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{3005}'..='\u{3007}'
        | '\u{3040}'..='\u{30FF}' | '\u{2E80}'..='\u{2FDF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{3FFFF}')
}

pub(crate) fn is_combining(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}')
}

/// Whether `c` joins its like into a word: a letter or digit of a spaced script.
pub(crate) fn is_word_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    !is_unspaced(c) && (c.is_alphabetic() || is_combining(c) || matches!(c, '０'..='９'))
}

/// Characters that take no room, and that copying from a page or PDF leaves inside words.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// What a token looks like, which is all that a model knows of one that it has never seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// `岩`
    Han,
    /// `basalt`
    Lower,
    /// `Perth`
    Capitalised,
    /// `AHP`, `InSAR`
    Capitals,
    /// `2019`, `3.5`
    Number,
    /// `FLAC3D`
    Code,
    /// Punctuation and everything else.
    Symbol,
}

impl Shape {
    /// How many shapes there are. `shape as usize` is below it.
    pub const COUNT: usize = Self::Symbol as usize + 1;

    /// The shape of `token`.
    pub fn of(token: &str) -> Self {
        let mut chars = token.chars();
        match chars.next() {
            Some(first) if is_unspaced(first) => Self::Han,
            Some(first) if first.is_alphanumeric() => {
                match (token.contains(char::is_alphabetic), token.contains(char::is_numeric)) {
                    (false, _) => Self::Number,
                    (true, true) => Self::Code,
                    _ if chars.any(char::is_uppercase) => Self::Capitals,
                    _ if first.is_uppercase() => Self::Capitalised,
                    _ => Self::Lower,
                }
            }
            _ => Self::Symbol,
        }
    }
}

/// The ASCII character of a full-width one, and any other as it is.
pub fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((u32::from(c) - 0xFEE0) as u8) } else { c }
}
