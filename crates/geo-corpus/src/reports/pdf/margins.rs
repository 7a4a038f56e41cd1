//! Running heads and page numbers.

use foldhash::HashMap;

use super::Page;
use super::lines::Line;

/// The share of a page's height that each margin may take.
const MARGIN: f64 = 0.14;

/// A line without its page number, in each way that it could have one: as it is, and with each of
/// its numbers less the page's index.
fn keys(line: &Line, page: usize) -> Vec<String> {
    let text: String = geo_core::sentence_key(&line.text);
    let pieces: Vec<_> = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(String::from_utf8_lossy)
        .collect();
    let numbers =
        pieces.iter().enumerate().filter_map(|(at, piece)| Some((at, piece.parse::<i32>().ok()?))).take(8);
    let counted = numbers.map(|(at, number)| {
        format!("{}<{}>{}", pieces[..at].concat(), i64::from(number) - page as i64, pieces[at + 1..].concat())
    });
    counted.chain([text.clone()]).map(|key| format!("{key}@{:.0}", line.baseline / 6.0)).collect()
}

fn is_page_number(line: &Line) -> bool {
    let bare = line.text.trim_matches(|c: char| !c.is_alphanumeric() || "第页".contains(c));
    let bare = bare.strip_prefix("Page ").unwrap_or(bare);
    let is_roman = bare.chars().all(|c| "ivxIVX".contains(c) || ('Ⅰ'..='Ⅻ').contains(&c));
    !bare.is_empty() && bare.len() <= 4 && (bare.bytes().all(|byte| byte.is_ascii_digit()) || is_roman)
}

/// The lines in the top and bottom margins that a gap sets off from the body.
fn marginal(page: &Page, body_size: f64) -> Vec<usize> {
    let mut found = Vec::new();
    for downward in [true, false] {
        let depth = |&index: &usize| {
            if downward { page.lines[index].baseline } else { page.height - page.lines[index].baseline }
        };
        let mut order: Vec<usize> = (0..page.lines.len()).filter(|index| depth(index) >= 0.0).collect();
        order.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let is_small = |index: &&usize| {
            depth(index) < MARGIN * page.height && page.lines[**index].size < 1.08 * body_size
        };
        let outer = order.iter().take(4).take_while(is_small).count();
        let is_set_off = |&count: &usize| {
            order.get(count).is_none_or(|next| {
                depth(next) - depth(&order[count - 1]) > 1.7 * page.lines[order[count - 1]].size
            })
        };
        found.extend(&order[..(1..=outer).rev().find(is_set_off).unwrap_or_default()]);
    }
    found
}

/// Drops the lines in the margins that recur at one height on other pages, or are bare numbers.
pub(super) fn drop_running_heads(pages: &mut [Page], body_size: f64) {
    let marginal: Vec<_> = pages.iter().map(|page| marginal(page, body_size)).collect();
    let mut counts = HashMap::<String, usize>::default();
    for (number, (page, lines)) in pages.iter().zip(&marginal).enumerate() {
        lines
            .iter()
            .flat_map(|&index| keys(&page.lines[index], number))
            .for_each(|key| *counts.entry(key).or_default() += 1);
    }
    for (number, (page, marginal)) in pages.iter_mut().zip(marginal).enumerate() {
        let mut indices = 0..;
        page.lines.retain(|line| {
            // A report with a form for each site may start each page with the same sentence.
            let is_candidate =
                indices.next().is_some_and(|index| marginal.contains(&index)) && !line.text.contains('。');
            !(is_candidate && (is_page_number(line) || keys(line, number).iter().any(|key| counts[key] > 1)))
        });
    }
}
