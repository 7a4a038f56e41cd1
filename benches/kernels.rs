//! The kernels, at the sizes of the geohazard paper's networks.

#![allow(missing_docs, reason = "criterion's macros write undocumented functions")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use geo_core::{Scheme, TagSet};
use geo_crf::Chain;
use geo_simd::{Cell, Isa, Linear, Precision, Products};
use ndarray::Array2;

fn wave(count: usize) -> Vec<f32> {
    (0..count).map(|index| (index as f32).sin()).collect()
}

fn linear(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("linear 100 to 300");
    for (precision, rows) in [Precision::Floats, Precision::Bytes]
        .into_iter()
        .flat_map(|precision| [1, 12, 48].map(|rows| (precision, rows)))
    {
        let layer = Linear::new(Isa::best(), precision, &wave(100 * 300), &wave(300));
        let (input, mut output) = (wave(rows * 100), vec![0.0; rows * layer.stride()]);
        group.throughput(Throughput::Elements(rows as u64 * 100 * 300));
        group.bench_function(format!("{precision:?}, {rows} rows"), |b| {
            b.iter(|| layer.apply(&input, 100, &mut output))
        });
    }
}

fn gates(criterion: &mut Criterion) {
    let (products, mut memory, mut state) = (wave(416), wave(112), wave(112));
    let products = Products { size: 100, input: &products, recurrent: &products };
    for cell in [Cell::Gru, Cell::Lstm] {
        let name = format!("{cell:?} gates, 100 units");
        criterion.bench_function(&name, |b| {
            b.iter(|| cell.forward(Isa::best(), products, &mut memory, &mut state))
        });
    }
}

fn chain(criterion: &mut Criterion) {
    let tags = TagSet::new(Scheme::Bio, (0..21).map(|label| label.to_string()).collect()).expect("21 types");
    let matrix =
        |rows, columns| Array2::from_shape_vec((rows, columns), wave(rows * columns)).expect("whole rows");
    let (chain, emissions) = (Chain::new(&tags, matrix(44, 44).view()), matrix(100, 43));
    let mut group = criterion.benchmark_group("chain of 100 tokens and 43 tags");
    group.bench_function("viterbi", |b| b.iter(|| chain.viterbi(emissions.view())));
    group
        .bench_function("forward-backward", |b| b.iter(|| chain.posterior(emissions.view()).log_partition()));
}

criterion_group!(kernels, linear, gates, chain);
criterion_main!(kernels);
