use serde::Serialize;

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
{BASE_SCRIPT}{script}</script>
</body>
</html>
"#
        )
    }
}

const BASE_STYLE: &str = include_str!("../assets/base.css");
const BASE_SCRIPT: &str = include_str!("../assets/base.js");
