//! Indexes the embedded tables.

use foldhash::HashSet;
use geo_core::is_unspaced;

use super::index::{Form, Index, Meaning, Unit, UnitId};
use super::{Level, english};

const COUNTRIES: &str = include_str!("../../data/countries.tsv");
const DIVISIONS: &str = include_str!("../../data/divisions.tsv");
const VARIANTS: &str = include_str!("../../data/variants.tsv");
const CAUTIONS: &str = include_str!("../../data/cautions.tsv");

const LANDFORM_ENDINGS: [char; 9] = ['山', '河', '江', '湖', '海', '岭', '岛', '湾', '峡'];
const UNIT_ENDINGS: [char; 5] = ['县', '市', '区', '旗', '盟'];

pub(super) fn built_in() -> Index {
    let mut loader = Loader {
        index: Index::default(),
        doubtful: cautions("doubtful").collect(),
        plain: cautions("plain").collect(),
        shared: cautions("shared").collect(),
    };
    for (code, mut names) in rows(COUNTRIES) {
        let Some((name, english)) = names.next().zip(names.next()) else { continue };
        let id = loader.add_unit(code, [name, name, english]);
        [name, english].into_iter().chain(names).for_each(|name| loader.add_name(id, name, Form::Short));
    }
    for (code, mut names) in rows(DIVISIONS) {
        let [Some(name), Some(short), Some(english)] = std::array::from_fn(|_| names.next()) else {
            continue;
        };
        let id = loader.add_unit(code, [name, short, english]);
        loader.add_division_names(id, name, short, [english].into_iter().chain(names));
    }
    for (code, names) in rows(VARIANTS) {
        let Some(id) = loader.index.by_code(code) else { continue };
        for name in names {
            match name.strip_prefix('~') {
                Some(part) => loader.add_name(id, part, Form::Part),
                None if name.ends_with(UNIT_ENDINGS) => loader.add_name(id, name, Form::Full),
                None => loader.add_name(id, name, Form::Short),
            }
        }
    }
    cautions("elsewhere").for_each(|name| loader.index.add_chinese(name.into(), None));
    loader.index
}

/// Each line's first field, and its others.
fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once('\t')).map(|(first, others)| (first, others.split('\t')))
}

fn cautions(kind: &str) -> impl Iterator<Item = &'static str> {
    rows(CAUTIONS).filter(move |(first, _)| *first == kind).flat_map(|(_, names)| names)
}

/// The sets are the kinds that `cautions.tsv` explains.
struct Loader {
    index: Index,
    doubtful: HashSet<&'static str>,
    plain: HashSet<&'static str>,
    shared: HashSet<&'static str>,
}

impl Loader {
    fn add_unit(&mut self, code: &'static str, [name, short, english]: [&'static str; 3]) -> UnitId {
        let (level, parent) = match code.len() {
            _ if code.starts_with(char::is_alphabetic) => (Level::Country, None),
            2 => (Level::Province, self.index.by_code("CN")),
            4 => (Level::City, self.index.by_code_prefix(code)),
            _ => (Level::County, self.index.by_code_prefix(code)),
        };
        self.index.add_unit(Unit {
            code: code.into(),
            name: name.into(),
            short: short.into(),
            english: english.into(),
            level,
            parent,
            outranks_namesakes: !self.shared.contains(short),
        })
    }

    fn add_division_names(
        &mut self,
        unit: UnitId,
        name: &'static str,
        short: &'static str,
        spellings: impl Iterator<Item = &'static str>,
    ) {
        let is_landform = self.index[unit].level == Level::County
            && short.ends_with(LANDFORM_ENDINGS)
            && !self.plain.contains(short);
        let form = if is_landform || self.doubtful.contains(short) { Form::Doubtful } else { Form::Short };
        self.add_name(unit, name, Form::Full);
        if short != name {
            self.add_name(unit, short, form);
        }
        for spelling in spellings {
            self.add_name(unit, spelling, form);
            // 茂县 is Maoxian, and also Mao County.
            if let Some(syllable) = spelling.strip_suffix("xian").filter(|_| short.ends_with('县')) {
                self.add_name(unit, syllable, Form::Doubtful);
            }
        }
    }

    fn add_name(&mut self, unit: UnitId, name: &'static str, form: Form) {
        let form = match form {
            Form::Full if self.doubtful.contains(name) => Form::Generic,
            Form::Short if self.doubtful.contains(name) => Form::Doubtful,
            form => form,
        };
        if name.starts_with(is_unspaced) {
            self.index.add_chinese(name.into(), Some(Meaning { unit, form }));
        } else {
            self.index.add_english(english::key(name), Meaning { unit, form });
        }
    }
}
