//! The one reader of all formats that have a tag and a value on each line.

use foldhash::HashMap;

use super::Field;
use super::dialects::{DIALECTS, Dialect};
use super::draft::Draft;
use super::field::Slot;
use crate::lines::Lines;
use crate::reader::{Records, records};
use crate::{Log, limits};

/// Providers put notes before the first record, but not many.
const REACH: usize = 60;
/// Real files have some dozens of tags.
const MOST_TAGS: usize = 1024;

/// The dialect in which most lines have a tag, if a record starts and has a title or an abstract.
/// Where tags are names, the export may lack the one that usually starts a record.
pub(crate) fn recognise(head: &[&str]) -> Option<&'static Dialect> {
    let score = |dialect: &Dialect| {
        let tags: Vec<&str> =
            head.iter().take(8 * REACH).filter_map(|line| Some((dialect.split)(line)?.0)).collect();
        let has = |wanted| tags.iter().any(|tag| dialect.slot(tag).is_some_and(|(field, _)| field == wanted));
        let opens = head
            .iter()
            .take(REACH)
            .filter_map(|line| (dialect.split)(line))
            .any(|(tag, _)| dialect.openers.contains(&tag));
        let bare = has(Field::Title)
            && has(Field::Abstract)
            && (dialect.split)(head[0]).is_some_and(|(tag, _)| tag.is_ascii());
        ((opens && (has(Field::Title) || has(Field::Abstract) || has(Field::Authors)))
            || (bare && tags.len() > 1))
            .then_some((opens, tags.len()))
    };
    // The earlier of two is the stricter.
    DIALECTS
        .iter()
        .rev()
        .filter_map(|dialect| Some((score(dialect)?, dialect)))
        .max_by_key(|&(score, _)| score)
        .map(|(_, dialect)| dialect)
}

pub(crate) fn read<'a>(mut lines: Lines<'a>, dialect: &'static Dialect, log: Log) -> Records<'a> {
    let (path, mut slots) = (lines.path.clone(), HashMap::<String, Option<Slot>>::default());
    let (mut draft, mut marked, mut first, mut title) = (None::<Draft>, false, None, None);
    let mut has_ends = false;
    records(move || {
        loop {
            limits::TEXT.check(draft.as_ref().map_or(0, Draft::size), &path)?;
            let Some((number, line)) = lines.next_line()? else {
                if let Some(last) = draft.as_ref().filter(|_| has_ends) {
                    log.note(
                        "records with no ER line, as in a file that is cut short",
                        &path,
                        Some(last.line),
                    );
                }
                return Ok(draft.take().and_then(|last| last.finish(dialect.itemised, &path, &log)));
            };
            let Some((tag, value)) = (dialect.split)(line) else {
                draft.iter_mut().for_each(|draft| draft.run_on(line, dialect.itemised));
                continue;
            };
            let slot = slots.get(tag).copied().unwrap_or_else(|| {
                let slot = dialect.slot(tag);
                slots.extend((slots.len() < MOST_TAGS).then(|| (tag.to_owned(), slot)));
                slot
            });
            let is_opener = dialect.openers.contains(&tag);
            marked |= is_opener;
            has_ends |= tag == "ER";
            first = first.or(slot);
            // With no tag to open it, a record starts as the first did, or at a second title.
            let recurs = !marked && slot.is_some() && title.is_some() && (slot == first || slot == title);
            let opens = is_opener
                || recurs
                || (draft.is_none() && slot.is_some_and(|(field, _)| !marked || field.has_text()));
            let is_title = slot.is_some_and(|(field, _)| field == Field::Title);
            let ended = if opens || tag == "ER" {
                std::mem::replace(&mut draft, opens.then(|| Draft::at(number)))
            } else {
                None
            };
            title = if is_title { slot } else { title.filter(|_| !opens) };
            if let Some(draft) = &mut draft {
                // CNKI repeats this tag within a line.
                if tag == "%A" {
                    value.split(tag).for_each(|author| draft.add(slot, author))
                } else {
                    draft.add(slot, value)
                }
            }
            if let Some(record) = ended.and_then(|ended| ended.finish(dialect.itemised, &path, &log)) {
                return Ok(Some(record));
            }
        }
    })
}
