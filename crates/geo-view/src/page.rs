use serde::Serialize;

/// For types, in turn. Each is dark enough for text on white.
pub(crate) const COLOURS: [&str; 12] = [
    "#2f74b5", "#2e8b57", "#c8651b", "#8a5cb8", "#c93a5e", "#138d9c", "#8a8a12", "#7a4f32", "#1c3a8c",
    "#c040b0", "#0f5a48", "#8f1d1d",
];

/// The parts of a page that are the same whatever it shows.
pub(crate) struct Page {
    pub body: &'static str,
    pub style: &'static str,
    pub script: &'static str,
}

impl Page {
    /// Users' text enters only as JSON, which scripts show through `textContent`.
    pub fn render(&self, data: &impl Serialize) -> String {
        // Without a `<`, nothing in the data can close its element.
        let data = serde_json::to_string(data).expect("data with string keys").replace('<', "\\u003c");
        let Self { body, style, script } = self;
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>geokg</title>
<style>
{BASE_STYLE}{style}</style>
</head>
<body>
{body}<script id="data" type="application/json">{data}</script>
<script>
{BASE_SCRIPT}const COLOURS = {COLOURS:?};
{script}</script>
</body>
</html>
"#
        )
    }
}

const BASE_STYLE: &str = include_str!("../assets/base.css");
const BASE_SCRIPT: &str = include_str!("../assets/base.js");
