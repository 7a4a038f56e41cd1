//! The entities of a DOCTYPE, which Protégé uses to shorten IRIs.

use foldhash::HashMap;
use geo_core::excerpt;

const MAX_DEPTH: usize = 16;

pub(super) struct Entities {
    values: HashMap<String, String>,
    /// How many more bytes entities may stand for.
    allowance: usize,
}

impl Entities {
    pub(super) fn for_document(length: usize) -> Self {
        Self { values: HashMap::default(), allowance: length.saturating_mul(20).saturating_add(1 << 20) }
    }

    /// Takes the entities that have their text in the DOCTYPE, and none that names another file.
    pub(super) fn declare(&mut self, mut doctype: &str) {
        while let Some((_, rest)) = doctype.split_once("<!") {
            doctype = rest;
            if rest.starts_with("--") {
                doctype = rest.split_once("-->").map_or("", |(_, rest)| rest);
            } else if let Some((name, value, rest)) = declaration(rest) {
                self.values.entry(name.into()).or_insert_with(|| value.into());
                doctype = rest;
            }
        }
    }

    /// Appends `raw` with every reference replaced.
    pub(super) fn expand(&mut self, raw: &str, out: &mut String) -> Result<(), String> {
        expand(raw, &self.values, &mut self.allowance, 0, out)
    }
}

/// The name, the value and what follows.
fn declaration(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.strip_prefix("ENTITY")?.trim_start();
    let (name, rest) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '<')?);
    let rest = rest.trim_start();
    let quote = rest.chars().next().filter(|c| ['"', '\''].contains(c))?;
    let (value, rest) = rest[1..].split_once(quote)?;
    Some((name, value, rest))
}

fn expand(
    mut raw: &str,
    values: &HashMap<String, String>,
    allowance: &mut usize,
    depth: usize,
    out: &mut String,
) -> Result<(), String> {
    while let Some((before, rest)) = raw.split_once('&') {
        out.push_str(before);
        let (name, after) = rest.split_once(';').ok_or("an `&` must be written `&amp;`")?;
        raw = after;
        if let Some(c) = character(name) {
            out.push(c);
            continue;
        }
        let value =
            values.get(name).ok_or_else(|| format!("&{}; is not defined in this file", excerpt(name)))?;
        if value.contains('<') {
            return Err(format!("&{name}; holds markup, and only text is supported"));
        }
        *allowance = (allowance.checked_sub(value.len() + 1).filter(|_| depth < MAX_DEPTH))
            .ok_or_else(|| format!("&{name}; expands too far"))?;
        expand(value, values, allowance, depth + 1, out)?;
    }
    out.push_str(raw);
    Ok(())
}

fn character(name: &str) -> Option<char> {
    let code = match name {
        "amp" => return Some('&'),
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        _ => name.strip_prefix('#')?,
    };
    let number = code.strip_prefix('x').map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16));
    char::from_u32(number.ok()?).filter(|&c| c != '\0')
}
