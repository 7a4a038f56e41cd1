use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Chunk, Error, LabelledSentence, Position, Result, Scheme, Tag, TagScheme, chunks};

/// A tag's number in its [`TagSet`], and so its column in emissions and marginals.
pub type TagId = usize;

/// The tags that training allows a token.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Just this one.
    Tag(TagId),
    /// Any of these.
    OneOf(Box<[TagId]>),
    /// Each of these, as often as its probability. Its sentence's other tokens have one tag or chances.
    Chances(Box<[(TagId, f32)]>),
    /// Any at all.
    Any,
}

impl Target {
    /// The tag, if it is known.
    pub fn tag(&self) -> Option<TagId> {
        if let Self::Tag(tag) = self { Some(*tag) } else { None }
    }

    /// The tags that it has, each with its probability. None, if it only allows some.
    pub fn chances(&self) -> impl Iterator<Item = (TagId, f32)> + Clone {
        let several = if let Self::Chances(tags) = self { &**tags } else { &[] };
        self.tag().map(|tag| (tag, 1.0)).into_iter().chain(several.iter().copied())
    }

    /// Whether the token may have `tag`.
    pub fn allows(&self, tag: TagId) -> bool {
        match self {
            Self::Tag(only) => *only == tag,
            Self::OneOf(tags) => tags.contains(&tag),
            Self::Chances(tags) => tags.iter().any(|&(own, _)| own == tag),
            Self::Any => true,
        }
    }
}

/// The tags of a model: `O` is number 0, and each type's positions follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TagSet {
    scheme: Scheme,
    labels: Vec<String>,
}

impl TagSet {
    /// The most entity types that a model takes. Decoding costs the square of the number.
    pub const MAX_LABELS: usize = 256;

    /// The tags for some entity types.
    ///
    /// # Errors
    /// If there are no types, or more than [`TagSet::MAX_LABELS`].
    pub fn new(scheme: Scheme, labels: Vec<String>) -> Result<Self> {
        match labels.len() {
            0 => Err(Error::NothingToLearn),
            found if found > Self::MAX_LABELS => Err(Error::TooManyLabels { found, limit: Self::MAX_LABELS }),
            _ => Ok(Self { scheme, labels }),
        }
    }

    /// The same tags under the same numbers, then those of the types in `labels` that are new.
    ///
    /// # Errors
    /// If that makes too many.
    pub fn extended(&self, mut labels: Vec<String>) -> Result<Self> {
        labels.retain(|label| !self.labels.contains(label));
        Self::new(self.scheme, [self.labels.clone(), labels].concat())
    }

    /// The entity types.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The number of tags, `O` included.
    pub fn size(&self) -> usize {
        1 + self.labels.len() * self.scheme.positions().len()
    }

    /// A tag's position, and its type as an index into [`TagSet::labels`].
    pub fn tag(&self, id: TagId) -> Tag<usize> {
        let (positions, index) = (self.scheme.positions(), id.checked_sub(1)?);
        Some((positions[index % positions.len()].0, index / positions.len()))
    }

    /// A tag as a file has it, such as `B-ROCK`.
    pub fn name(&self, id: TagId) -> String {
        self.scheme.name(self.tag(id).map(|(position, label)| (position, self.labels[label].as_str())))
    }

    /// Whether `next` may follow `previous`. Both edges of a sentence count as tag 0.
    pub fn allows(&self, previous: TagId, next: TagId) -> bool {
        self.scheme.allows(self.tag(previous), self.tag(next))
    }

    /// The tag that would make the entity at `id` longer, unless `id` closes it.
    pub fn continuation(&self, id: TagId) -> Option<TagId> {
        let (_, label) = self.tag(id).filter(|(position, _)| !position.closes())?;
        self.id(Position::Inside, label)
    }

    /// Each token's tag, or any where it is unknown or of a type outside this set.
    pub fn encode(&self, labelled: &LabelledSentence) -> Vec<Target> {
        if !labelled.chances.is_empty() {
            return labelled.chances.iter().map(|chances| self.soft_target(chances)).collect();
        }
        let id = |tag: Tag<&str>| {
            let Some((position, label)) = tag else { return Some(0) };
            self.id(position, self.labels.iter().position(|known| known == label)?)
        };
        let tags = labelled.tags(&self.scheme).into_iter().zip(&labelled.unknown);
        let known = tags.map(|(tag, &unknown)| if unknown && tag.is_none() { None } else { id(tag) });
        known.map(|tag| tag.map_or(Target::Any, Target::Tag)).collect()
    }

    /// `O` has the probability that is left.
    fn soft_target(&self, chances: &[(Position, &str, f32)]) -> Target {
        let mut tags = BTreeMap::<TagId, f32>::new();
        for &(position, label, chance) in chances {
            let index = usize::from(!position.opens());
            let position = self.scheme.position(index, index + if position.closes() { 1 } else { 2 });
            if let Some(tag) =
                self.labels.iter().position(|known| known == label).and_then(|label| self.id(position, label))
            {
                *tags.entry(tag).or_default() += chance;
            }
        }
        let total: f32 = tags.values().sum();
        let shares =
            tags.into_iter().map(|(tag, chance)| (tag, chance / total.max(1.0))).chain([(0, 1.0 - total)]);
        if total == 0.0 {
            Target::Tag(0)
        } else {
            Target::Chances(shares.filter(|&(_, share)| share > 0.0).collect())
        }
    }

    /// The entities in a path of tags, with types as indices into [`TagSet::labels`].
    pub fn decode(&self, path: &[TagId]) -> Vec<Chunk<usize>> {
        chunks(path.iter().map(|&id| self.tag(id)))
    }

    /// The tag at `position` in the type numbered `label`, if the scheme has that position.
    pub fn id(&self, position: Position, label: usize) -> Option<TagId> {
        let positions = self.scheme.positions();
        Some(1 + label * positions.len() + positions.iter().position(|&(known, _)| known == position)?)
    }
}
