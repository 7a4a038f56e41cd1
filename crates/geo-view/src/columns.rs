use unicode_width::UnicodeWidthStr;

/// Lists side by side as plain text, each under its heading, lined up for Chinese too.
pub fn side_by_side(columns: &[(String, Vec<String>)]) -> String {
    let height = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or_default();
    let mut lines = vec![String::new(); height + 2];
    for (heading, cells) in columns {
        let width = cells.iter().chain([heading]).map(|cell| cell.width()).max().unwrap_or_default();
        let (rule, blank) = ("-".repeat(width), String::new());
        for (line, cell) in
            lines.iter_mut().zip([heading, &rule].into_iter().chain(cells).chain(std::iter::repeat(&blank)))
        {
            // A control character in a word would command the terminal.
            line.push_str(&cell.replace(char::is_control, "\u{FFFD}"));
            line.push_str(&" ".repeat(width - cell.width() + 3));
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
