//! Text that stays text in a spreadsheet.

use std::borrow::Cow;

/// A spreadsheet runs a cell that starts with one of the first six, unless `'` comes first.
/// The last two would read back as a comment and as that guard.
const GUARDED: [char; 8] = ['=', '+', '-', '@', '\t', '\r', '#', '\''];

/// Without this at its start, Excel takes a file for the system's own encoding.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// `text` as a cell of a CSV file that is no formula.
pub fn as_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(GUARDED) { format!("'{text}").into() } else { text.into() }
}

/// The reverse of [`as_cell`].
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(GUARDED)).unwrap_or(cell)
}
