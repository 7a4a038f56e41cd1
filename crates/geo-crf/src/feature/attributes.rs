//! What the feature CRF sees at each token. A stored model holds these hashes, so changing one
//! needs a new format version.

use geo_core::{Sentence, Shape, fold_into};
use xxhash_rust::xxh3::xxh3_64;

/// Offsets from the current token.
type Window = &'static [isize];

const TOKEN_WINDOWS: &[Window] =
    &[&[], &[-2], &[-1], &[0], &[1], &[2], &[-2, -1], &[-1, 0], &[0, 1], &[1, 2], &[-1, 1], &[-1, 0, 1]];
const SHAPE_WINDOWS: &[Window] = &[&[0], &[-1, 0, 1]];
const REACH: usize = 2;
const LONGEST_AFFIX: usize = 4;

fn combine(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

/// Calls `visit` with each token's index and the hash of each of its attributes, token by token.
pub(super) fn for_each_attribute(sentence: &Sentence, mut visit: impl FnMut(usize, u64)) {
    let mut folded = String::new();
    let (mut tokens, mut shapes) = (vec![0; REACH], vec![0; REACH]);
    for surface in sentence.surfaces() {
        fold_into(surface, &mut folded);
        tokens.push(xxh3_64(folded.as_bytes()));
        shapes.push(1 + Shape::of(surface) as u64);
    }
    tokens.extend([1; REACH]);
    shapes.extend([0; REACH]);

    for (index, surface) in sentence.surfaces().enumerate() {
        let mut template = 0;
        let mut next_template = || {
            template += 1;
            combine(0, template)
        };
        for (values, windows) in [(&tokens, TOKEN_WINDOWS), (&shapes, SHAPE_WINDOWS)] {
            for window in windows {
                let seen = window.iter().map(|&offset| values[(index + REACH).wrapping_add_signed(offset)]);
                visit(index, seen.fold(next_template(), combine));
            }
        }
        for neighbour in [index + REACH - 1, index + REACH + 1] {
            visit(
                index,
                [shapes[neighbour], tokens[index + REACH]].into_iter().fold(next_template(), combine),
            );
        }
        if surface.chars().nth(1).is_some() {
            fold_into(surface, &mut folded);
            let (mut prefix, mut suffix) = (next_template(), next_template());
            for (first, last) in folded.chars().zip(folded.chars().rev()).take(LONGEST_AFFIX) {
                (prefix, suffix) = (combine(prefix, first.into()), combine(suffix, last.into()));
                visit(index, prefix);
                visit(index, suffix);
            }
        }
    }
}
