use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where in its entity a tag says that a token stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// `B`
    Begin,
    /// `I` or `M`
    Inside,
    /// `E` or `L`
    End,
    /// `S` or `U`
    Single,
}

impl Position {
    /// The position that a prefix of any common scheme stands for.
    pub fn from_prefix(prefix: char) -> Option<Self> {
        match prefix.to_ascii_uppercase() {
            'B' => Some(Self::Begin),
            'I' | 'M' => Some(Self::Inside),
            'E' | 'L' => Some(Self::End),
            'S' | 'U' => Some(Self::Single),
            _ => None,
        }
    }

    /// Whether it must be an entity's first token.
    pub fn opens(self) -> bool {
        matches!(self, Self::Begin | Self::Single)
    }

    /// Whether it must be an entity's last token.
    pub fn closes(self) -> bool {
        matches!(self, Self::End | Self::Single)
    }
}

/// A token's position and entity type, or `None` for `O`.
pub type Tag<L> = Option<(Position, L)>;

/// A way to write entities as one tag for each token.
pub trait TagScheme {
    /// The positions that it uses, each with its prefix.
    fn positions(&self) -> &[(Position, char)];

    /// The position of token `index` in an entity of `length` tokens.
    fn position(&self, index: usize, length: usize) -> Position;

    /// Whether `next` may follow `previous`. Both edges of a sentence count as `O`.
    fn allows(&self, previous: Tag<usize>, next: Tag<usize>) -> bool;

    /// A tag as a file has it, such as `B-ROCK`.
    fn name(&self, tag: Tag<&str>) -> String {
        let Some((position, label)) = tag else { return "O".to_owned() };
        let prefix = self.positions().iter().find(|(known, _)| *known == position);
        format!("{}-{label}", prefix.map_or('I', |&(_, prefix)| prefix))
    }
}

/// The common tag schemes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheme {
    /// Inside or outside. Neighbours of one type merge.
    Io,
    /// Every entity opens with `B`.
    Bio,
    /// BIO in which `I` may open an entity too, as it does for a tagger with no chain.
    Iob,
    /// `B` only parts neighbours of one type.
    Iob1,
    /// `E` closes an entity too, and `S` is an entity of one token.
    Bioes,
    /// BIOES with `M` for `I`.
    Bmes,
    /// BIOES with `L` and `U` for `E` and `S`.
    Bilou,
}

impl TagScheme for Scheme {
    fn positions(&self) -> &[(Position, char)] {
        use Position::{Begin, End, Inside, Single};
        match self {
            Self::Io => &[(Inside, 'I')],
            Self::Bio | Self::Iob | Self::Iob1 => &[(Begin, 'B'), (Inside, 'I')],
            Self::Bioes => &[(Begin, 'B'), (Inside, 'I'), (End, 'E'), (Single, 'S')],
            Self::Bmes => &[(Begin, 'B'), (Inside, 'M'), (End, 'E'), (Single, 'S')],
            Self::Bilou => &[(Begin, 'B'), (Inside, 'I'), (End, 'L'), (Single, 'U')],
        }
    }

    fn position(&self, index: usize, length: usize) -> Position {
        match (self, index == 0, index + 1 == length) {
            (Self::Io | Self::Iob1, ..) | (Self::Bio | Self::Iob, false, _) | (_, false, false) => {
                Position::Inside
            }
            (Self::Bio | Self::Iob, true, _) | (_, true, false) => Position::Begin,
            (_, true, true) => Position::Single,
            (_, false, true) => Position::End,
        }
    }

    fn allows(&self, previous: Tag<usize>, next: Tag<usize>) -> bool {
        let open = previous.filter(|(position, _)| !position.closes()).map(|(_, label)| label);
        let continued = next.filter(|(position, _)| !position.opens()).map(|(_, label)| label);
        match self {
            Self::Io | Self::Iob | Self::Iob1 => true,
            Self::Bio => continued.is_none() || continued == open,
            Self::Bioes | Self::Bmes | Self::Bilou => continued == open,
        }
    }
}

/// An entity as a run of tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk<L> {
    /// Its tokens, counted within the sentence.
    pub token_range: Range<usize>,
    /// Its type.
    pub label: L,
}

/// What to make of tags that break their scheme, such as an `I` that continues nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orphans {
    /// They form entities, as in conlleval and by default in seqeval.
    #[default]
    Keep,
    /// They are no entities, as in seqeval's strict mode.
    Drop,
}

/// The entities in one sentence's tags, of any scheme, as conlleval reads them.
pub fn chunks<L: PartialEq>(tags: impl IntoIterator<Item = Tag<L>>) -> Vec<Chunk<L>> {
    let mut found: Vec<Chunk<L>> = Vec::new();
    let mut open = false;
    for (index, tag) in tags.into_iter().enumerate() {
        let Some((position, label)) = tag else {
            open = false;
            continue;
        };
        match found.last_mut() {
            Some(last) if open && !position.opens() && last.label == label => last.token_range.end += 1,
            _ => found.push(Chunk { token_range: index..index + 1, label }),
        }
        open = !position.closes();
    }
    found
}
