//! Place names resolved to countries and to China's provinces, cities and counties. A wrong place is
//! worse than none, so a name that could mean several places, or a landform, is left open.

mod chinese;
mod context;
mod english;
mod index;
mod place;
mod reading;
mod running_text;
mod suffix;
mod tables;
mod townships;

use std::fmt;
use std::sync::{Arc, LazyLock};

use geo_core::{Span, is_unspaced};

use context::Context;
use index::Index;
pub use place::{Level, Located, Place};
use reading::Reading;
pub use townships::TownshipError;

static BUILT_IN: LazyLock<Arc<Index>> = LazyLock::new(|| Arc::new(tables::built_in()));

/// Resolves Chinese and English place names. The default knows every country, and China down to its
/// counties as of 2023. Clones share their tables.
///
/// ```
/// use geo_kg::{Gazetteer, Located};
///
/// let gazetteer = Gazetteer::default();
/// let zhouqu = gazetteer.locate("Zhouqu County").place().unwrap();
/// assert_eq!(zhouqu.names(), ["舟曲县", "Zhouqu"]);
/// assert!(zhouqu.is_within(gazetteer.locate("甘肃").place().unwrap()));
/// assert_eq!(gazetteer.locate("祁连山"), Located::Unknown);
/// ```
#[derive(Clone)]
pub struct Gazetteer {
    index: Arc<Index>,
}

impl Default for Gazetteer {
    fn default() -> Self {
        Self { index: Arc::clone(&BUILT_IN) }
    }
}

impl fmt::Debug for Gazetteer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gazetteer").field("places", &self.index.len()).finish()
    }
}

impl Gazetteer {
    /// Adds townships, each a code and a Chinese name. A code has 9 or 12 digits, and starts with
    /// that of its county or city. A repeated row changes nothing.
    ///
    /// # Errors
    /// At the first row without a name, or whose code is malformed, of no known place, or taken.
    pub fn with_townships(
        mut self,
        rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, TownshipError> {
        let index = Arc::make_mut(&mut self.index);
        for (row, (code, name)) in (1..).zip(rows) {
            townships::add(index, row, code.as_ref().trim(), name.as_ref().trim())?;
        }
        Ok(self)
    }

    /// The place with this [code](Place::code).
    pub fn get(&self, code: &str) -> Option<Place<'_>> {
        self.index.by_code(code).map(|id| Place::new(&self.index, id))
    }

    /// Where a name points: an entity's surface or a user's filter, in either language.
    pub fn locate(&self, name: &str) -> Located<'_> {
        self.read(name).located(&self.index)
    }

    /// Where each of a document's place names points. An ambiguous one is settled if the other
    /// names, or the units named in full in `text`, single out one candidate.
    pub fn locate_all(&self, names: &[&str], text: &str) -> Vec<Located<'_>> {
        let mut readings: Vec<_> = names.iter().map(|name| self.read(name)).collect();
        if readings.iter().any(Reading::is_ambiguous) {
            let in_chinese = running_text::chains(&self.index, text).map(|(_, reading)| reading);
            let in_text: Vec<_> = in_chinese.chain(english::named_in_full(&self.index, text)).collect();
            let context = Context::new(&self.index, readings.iter().chain(&in_text));
            readings.iter_mut().for_each(|reading| context.settle(reading));
        }
        readings.into_iter().map(|reading| reading.located(&self.index)).collect()
    }

    /// The administrative names in running Chinese text, in order: units with their suffix (`康定县`)
    /// and chains (`甘肃舟曲`). A lone short name is too often an ordinary word to count. Each is
    /// read on its own; [`locate_all`](Self::locate_all) uses context.
    pub fn find(&self, text: &str) -> Vec<(Span, Located<'_>)> {
        let chains = running_text::chains(&self.index, text);
        chains.map(|(span, reading)| (span, reading.located(&self.index))).collect()
    }

    /// The level and end of each unit in the chain that `text` starts with.
    pub(crate) fn links(&self, text: &str) -> Vec<(Level, usize)> {
        chinese::Chain::at(&self.index, text).map(|chain| chain.links).unwrap_or_default()
    }

    fn read(&self, name: &str) -> Reading {
        let read = if name.contains(is_unspaced) { chinese::read } else { english::read };
        read(&self.index, name).unwrap_or_default()
    }
}
