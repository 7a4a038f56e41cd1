//! The exact search under every query: multiply each row by some probes, and keep the best.

use std::cmp::Ordering;
use std::ops::Range;

use geo_simd::{Isa, Linear, Precision, dots};
use ndarray::Array1;
use rayon::prelude::*;

use crate::Vectors;

/// Rows whose products are made at once.
const BLOCK: usize = 96;
/// Queries that share a pass over the rows.
const GROUP: usize = 96;
/// With no more probes than this, packing them for a matrix product costs more than it saves.
const FEW_PROBES: usize = 4;

/// How a row's products with a query's probes make its score. Probes are unit vectors, except
/// for a distance or a classifier.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Score {
    Cosine,
    /// Minus the squared distance, plus the probe's squared length.
    Nearness,
    /// 3CosMul: the first probes multiply, and the rest divide.
    Ratio {
        multiplying: usize,
    },
    /// LRCos: the cosine to the first probe, times the class probability from the second.
    Classified {
        bias: f32,
    },
}

pub(crate) struct Query {
    pub probes: Vec<Array1<f32>>,
    pub score: Score,
    /// Rows that are no answer.
    pub excluded: Vec<usize>,
}

/// The rows that may answer.
#[derive(Clone, Copy)]
pub(crate) enum Among<'a> {
    First(usize),
    Listed(&'a [usize]),
}

pub(crate) type Hit = (f32, usize);

/// The highest score first, and of equals the commoner word.
fn by_rank(a: &Hit, b: &Hit) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

/// The best hits so far, with up to as many again that are not yet sorted out.
struct Best {
    count: usize,
    hits: Vec<Hit>,
    /// What a later row must beat.
    floor: f32,
}

impl Best {
    fn add(&mut self, hit: Hit) {
        self.hits.push(hit);
        if self.hits.len() > 2 * self.count {
            self.floor = self.hits.select_nth_unstable_by(self.count, by_rank).1.0;
            self.hits.truncate(self.count);
        }
    }
}

impl Vectors {
    /// The `count` best rows for each query, best first.
    pub(crate) fn scan(&self, queries: &[Query], among: Among, count: usize) -> Vec<Vec<Hit>> {
        let total = match among {
            Among::First(count) => count.min(self.words.len()),
            Among::Listed(rows) => rows.len(),
        };
        let count = count.min(total);
        let shares =
            (rayon::current_num_threads() / queries.len().div_ceil(GROUP).max(1)).clamp(1, total / 4096 + 1);
        let scan_group = |queries: &[Query]| {
            let scan_share = |share| {
                self.scan_share(queries, among, total * share / shares..total * (share + 1) / shares, count)
            };
            let mut found: Vec<Vec<Best>> = (0..shares).into_par_iter().map(scan_share).collect();
            let merge = move |query: usize| {
                let mut hits: Vec<Hit> =
                    found.iter_mut().flat_map(|share| std::mem::take(&mut share[query].hits)).collect();
                hits.sort_unstable_by(by_rank);
                hits.truncate(count);
                hits
            };
            (0..queries.len()).map(merge)
        };
        queries.par_chunks(GROUP).flat_map_iter(scan_group).collect()
    }

    fn scan_share(&self, queries: &[Query], among: Among, share: Range<usize>, count: usize) -> Vec<Best> {
        let (isa, dimensions, matrix) =
            (Isa::best(), self.matrix.ncols(), self.matrix.as_slice().expect("rows in order"));
        let probes: Vec<f32> =
            queries.iter().flat_map(|query| query.probes.iter().flatten()).copied().collect();
        let probe_count = probes.len() / dimensions;
        let packed = (probe_count > FEW_PROBES)
            .then(|| Linear::new(isa, Precision::Floats, &probes, &vec![0.0; probe_count]));
        let stride = packed.as_ref().map_or(probe_count, Linear::stride);
        let mut best: Vec<Best> =
            queries.iter().map(|_| Best { count, hits: Vec::new(), floor: f32::NEG_INFINITY }).collect();
        let (mut products, mut gathered, mut scales) = (vec![0.0; BLOCK * stride], Vec::new(), Vec::new());

        for start in share.clone().step_by(BLOCK) {
            let block = start..share.end.min(start + BLOCK);
            let (values, scales) = match among {
                Among::First(_) => (
                    &matrix[block.start * dimensions..block.end * dimensions],
                    &self.inverse_norms[block.clone()],
                ),
                Among::Listed(rows) => {
                    gathered.clear();
                    scales.clear();
                    for &row in &rows[block.clone()] {
                        gathered.extend_from_slice(&matrix[row * dimensions..][..dimensions]);
                        scales.push(self.inverse_norms[row]);
                    }
                    (&gathered[..], &scales[..])
                }
            };
            let products = &mut products[..block.len() * stride];
            match &packed {
                Some(packed) => packed.apply(values, dimensions, products),
                None => dots(isa, values, &probes, dimensions, products),
            }
            let mut column = 0;
            for (query, best) in queries.iter().zip(&mut best) {
                let own = column..column + query.probes.len();
                column = own.end;
                let rows = products.chunks_exact(stride).map(|row| &row[own.clone()]).zip(scales);
                query.score.each(rows, |index, score| {
                    if score > best.floor {
                        let row =
                            if let Among::Listed(rows) = among { rows[start + index] } else { start + index };
                        if !query.excluded.contains(&row) {
                            best.add((score, row));
                        }
                    }
                });
            }
        }
        best
    }
}

impl Score {
    /// Scores rows, given their products and inverse lengths. Each kind has a loop of its own.
    fn each<'a>(self, rows: impl Iterator<Item = (&'a [f32], &'a f32)>, mut visit: impl FnMut(usize, f32)) {
        let rows = rows.enumerate();
        match self {
            Self::Cosine => rows.for_each(|(index, (products, scale))| visit(index, products[0] * scale)),
            Self::Nearness => rows.for_each(|(index, (products, &scale))| {
                visit(index, 2.0 * products[0] - if scale > 0.0 { scale.powi(-2) } else { 0.0 });
            }),
            Self::Ratio { multiplying } => rows.for_each(|(index, (products, scale))| {
                // Cosines are moved into 0 to 1, and the divisor kept from 0, as in gensim.
                let product =
                    |products: &[f32]| products.iter().map(|p| (1.0 + p * scale) / 2.0).product::<f32>();
                visit(index, product(&products[..multiplying]) / (product(&products[multiplying..]) + 1e-6));
            }),
            Self::Classified { bias } => rows.for_each(|(index, (products, scale))| {
                visit(index, products[0] * scale / (1.0 + (-products[1] * scale - bias).exp()));
            }),
        }
    }
}
