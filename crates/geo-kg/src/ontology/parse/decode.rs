use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Flaw;

const HINT: &str = "save the file as UTF-8";

/// The text, in the encoding of the byte-order mark or the XML declaration, and otherwise UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Flaw> {
    let (encoding, mark) = match (Encoding::for_bom(bytes), bytes) {
        (Some(marked), _) => marked,
        (None, [b'<', 0, ..]) => (UTF_16LE, 0),
        (None, [0, b'<', ..]) => (UTF_16BE, 0),
        (None, _) => (declared(bytes)?, 0),
    };
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if malformed {
        let line = text.chars().take_while(|&c| c != '\u{FFFD}').filter(|&c| c == '\n').count() + 1;
        return Err(Flaw::new(line, format!("this is not {} text", encoding.name()), HINT));
    }
    Ok(text)
}

fn declared(bytes: &[u8]) -> Result<&'static Encoding, Flaw> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let label = (head.trim_start().strip_prefix("<?xml"))
        .and_then(|rest| rest.split('>').next()?.split_once("encoding"))
        .and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let Some(label) = label else { return Ok(UTF_8) };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    (Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding))
        .ok_or_else(|| Flaw::new(1, format!("the encoding {label:?} is unknown"), HINT))
}
