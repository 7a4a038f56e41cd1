//! Reads through a text whatever the width, case and spacing of its characters.

/// The plain form of a character of a number or unit.
fn plain(c: char) -> char {
    match c {
        '‐'..='―' | '−' | '─' => '-',
        '〜' | '∼' | '˜' => '~',
        'º' | '˚' => '°',
        '′' | '’' | '‘' | 'ˊ' => '\'',
        '″' | '”' | '“' | '〃' => '"',
        '✕' | '╳' => '×',
        _ => geo_core::narrow(c).to_ascii_lowercase(),
    }
}

/// What is left of a text. A copy can try a reading without moving the original.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'a>(pub &'a str);

impl Cursor<'_> {
    pub fn peek(self) -> Option<char> {
        self.0.chars().next().map(plain)
    }

    /// Takes the next character, if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let mut chars = self.0.chars();
        let value = read(plain(chars.next()?))?;
        self.0 = chars.as_str();
        Some(value)
    }

    /// A tab parts cells, and so is no space.
    pub fn spaced(self) -> Self {
        Self(self.0.trim_start_matches(|c: char| c.is_whitespace() && c != '\t'))
    }

    /// Takes `word`, after any spaces.
    pub fn eat(&mut self, word: &str) -> bool {
        self.attempt(|rest| word.chars().try_for_each(|wanted| rest.take(|c| (c == wanted).then_some(()))))
            .is_some()
    }

    /// Takes the first of `words` that comes next.
    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat(word))
    }

    /// Reads after any spaces, and moves only if that succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut rest = self.spaced();
        let value = read(&mut rest)?;
        *self = rest;
        Some(value)
    }
}
