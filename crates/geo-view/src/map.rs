//! A map of words, as in the mineral-reports paper's Figure 5.

use std::collections::HashSet;
use std::fmt::Write;

use html_escape::encode_text;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::page::{COLOURS, Page};

const PAGE: Page = Page {
    body: include_str!("../assets/map.html"),
    style: include_str!("../assets/map.css"),
    script: include_str!("../assets/map.js"),
};

const UNTYPED: &str = "#7d858c";
const FONT_SIZE: f32 = 12.0;
/// The width of a Latin letter, a little generously. Chinese takes two.
const COLUMN: f32 = 0.58 * FONT_SIZE;
const MARGIN: f32 = 90.0;
/// Room is tracked in squares of this side.
const GRAIN: f32 = 4.0;

/// A word on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MapPoint<'a> {
    /// The word.
    pub word: &'a str,
    /// Its type, which gives its colour.
    pub label: Option<&'a str>,
    /// Where it stands, in any unit.
    pub at: [f32; 2],
}

/// Words on a plane. Where there is no room to name them all, the earlier ones are named.
#[derive(Clone, Debug, Serialize)]
pub struct Map<'a> {
    points: Vec<MapPoint<'a>>,
    labels: Vec<&'a str>,
}

impl<'a> Map<'a> {
    /// A map of `points`, the most important first.
    pub fn new(mut points: Vec<MapPoint<'a>>) -> Self {
        for axis in 0..2 {
            let values = || points.iter().map(|point| point.at[axis]);
            let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
            for point in &mut points {
                point.at[axis] = if high > low { (point.at[axis] - low) / (high - low) } else { 0.5 };
            }
        }
        let mut labels: Vec<_> = points.iter().filter_map(|point| point.label).collect();
        labels.sort_unstable();
        labels.dedup();
        Self { points, labels }
    }

    /// The points, scaled to lie within 0 to 1 on each axis.
    pub fn points(&self) -> &[MapPoint<'a>] {
        &self.points
    }

    /// An offline page with search and zoom, which names more words as it zooms in.
    pub fn page(&self) -> String {
        PAGE.render(self)
    }

    /// A picture that grows with the number of words, in which no two names overlap.
    pub fn svg(&self) -> String {
        let height = (46.0 * (self.points.len() as f32).sqrt()).clamp(400.0, 4000.0).round();
        let (width, top) = ((1.5 * height).round(), 30.0 + 18.0 * (self.labels.len().div_ceil(4)) as f32);
        let colour = |label: Option<&str>| {
            label
                .and_then(|label| self.labels.binary_search(&label).ok())
                .map_or(UNTYPED, |index| COLOURS[index % COLOURS.len()])
        };
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" font-family="Arial, 'Noto Sans CJK SC', sans-serif" font-size="{FONT_SIZE}">
<rect width="100%" height="100%" fill="#fff"/>
"##,
            width + 2.0 * MARGIN,
            top + height + 30.0,
        );
        let mut draw = |word: &str, fill: &str, [x, y]: [f32; 2], name_at: Option<[f32; 2]>| {
            // XML has no way to write a control character.
            let word =
                word.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}");
            let word = encode_text(&word);
            let _ = write!(
                svg,
                r#"<g fill="{fill}"><circle cx="{x:.1}" cy="{y:.1}" r="2.5"><title>{word}</title></circle>"#
            );
            if let Some([x, y]) = name_at {
                let _ = write!(svg, r#"<text x="{x:.1}" y="{:.1}">{word}</text>"#, y + 0.85 * FONT_SIZE);
            }
            svg.push_str("</g>\n");
        };
        for (index, &label) in self.labels.iter().enumerate() {
            let [x, y] = [20.0 + 180.0 * (index % 4) as f32, 16.0 + 18.0 * (index / 4) as f32];
            draw(label, colour(Some(label)), [x, y], Some([x + 7.0, y - FONT_SIZE / 2.0]));
        }
        let place = |point: &MapPoint| [MARGIN + point.at[0] * width, top + point.at[1] * height];
        let mut room = Room::default();
        for point in &self.points {
            room.take(place(point).map(|value| value - 1.0), [2.0, 2.0]);
        }
        for point in &self.points {
            let ([x, y], size) = (place(point), [point.word.width() as f32 * COLUMN, FONT_SIZE]);
            let (left, centred, middle) = (x - 6.0 - size[0], x - size[0] / 2.0, y - FONT_SIZE / 2.0);
            let (above, below) = (y - 6.0 - FONT_SIZE, y + 6.0);
            let corners = [
                [x + 6.0, middle],
                [left, middle],
                [centred, above],
                [centred, below],
                [x, above],
                [x, below],
                [left + 6.0, above],
                [left + 6.0, below],
            ];
            let mut inside =
                corners.into_iter().filter(|[x, _]| *x >= 0.0 && x + size[0] <= width + 2.0 * MARGIN);
            draw(point.word, colour(point.label), [x, y], inside.find(|&corner| room.take(corner, size)));
        }
        svg + "</svg>\n"
    }
}

/// The squares that something is drawn on.
#[derive(Default)]
struct Room(HashSet<(i32, i32)>);

impl Room {
    /// Takes a rectangle, if all of it is free.
    fn take(&mut self, corner: [f32; 2], size: [f32; 2]) -> bool {
        let span = |axis: usize| {
            (corner[axis] / GRAIN).floor() as i32..((corner[axis] + size[axis]) / GRAIN).ceil() as i32
        };
        let squares = span(0).flat_map(|x| span(1).map(move |y| (x, y)));
        let free = !squares.clone().any(|square| self.0.contains(&square));
        if free {
            self.0.extend(squares);
        }
        free
    }
}
