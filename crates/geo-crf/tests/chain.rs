//! The chain against the enumeration of every path.

use geo_core::{Scheme, TagId, TagSet, Target};
use geo_crf::Chain;
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Debug)]
struct Case {
    tags: TagSet,
    emissions: Array2<f64>,
    transitions: Array2<f64>,
}

impl Case {
    fn new(scheme: Scheme, length: usize, scale: f32, seed: u64) -> Self {
        let tags = TagSet::new(scheme, vec!["ROCK".into(), "AGE".into()]).unwrap();
        let (mut random, size) = (ChaCha8Rng::seed_from_u64(seed), tags.size());
        let mut draw =
            |shape| Array2::from_shape_simple_fn(shape, || f64::from(random.random_range(-scale..scale)));
        Self { emissions: draw((length, size)), transitions: draw((size + 1, size + 1)), tags }
    }

    fn narrow(&self) -> (Chain, Array2<f32>) {
        (
            Chain::new(&self.tags, self.transitions.mapv(|x| x as f32).view()),
            self.emissions.mapv(|x| x as f32),
        )
    }

    /// Every legal path, with its score.
    fn paths(&self) -> Vec<(Vec<TagId>, f64)> {
        let (length, size) = self.emissions.dim();
        let scored = (0..size.pow(length as u32)).filter_map(|number| {
            let path: Vec<TagId> = (0..length).map(|token| number / size.pow(token as u32) % size).collect();
            let mut score: f64 =
                path.iter().enumerate().map(|(token, &tag)| self.emissions[[token, tag]]).sum();
            for (&from, &to) in [size].iter().chain(&path).zip(path.iter().chain(&[size])) {
                score += self.tags.allows(from % size, to % size).then(|| self.transitions[[from, to]])?;
            }
            Some((path, score))
        });
        scored.collect()
    }

    fn log_mass(&self, wanted: impl Fn(&[TagId]) -> bool) -> f64 {
        let scores: Vec<f64> =
            self.paths().into_iter().filter(|(path, _)| wanted(path)).map(|(_, score)| score).collect();
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        top + scores.iter().map(|score| (score - top).exp()).sum::<f64>().ln()
    }

    fn loss(&self, targets: &[Target]) -> f64 {
        let agrees = |path: &[TagId]| path.iter().zip(targets).all(|(tag, target)| target.allows(*tag));
        self.log_mass(|_| true) - self.log_mass(agrees)
    }
}

/// The middle scales lie around the switch from scaling to logarithms.
fn cases() -> impl Strategy<Value = Case> {
    let schemes = prop::sample::select(vec![Scheme::Io, Scheme::Bio, Scheme::Bioes]);
    (schemes, 1..4usize, prop::sample::select(vec![2.0, 10.0, 20.0, 37.0, 1000.0]), any::<u64>()).prop_map(
        |(scheme, length, scale, seed)| {
            Case::new(scheme, length + usize::from(scheme != Scheme::Bioes), scale, seed)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn viterbi_finds_the_best_legal_path(case in cases()) {
        let (chain, emissions) = case.narrow();
        let best = case.paths().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        prop_assert_eq!(chain.viterbi(emissions.view()), best.0);
    }

    #[test]
    fn n_best_gives_the_top_of_all_legal_paths(case in cases(), count in 0..40usize) {
        let ((chain, emissions), mut all) = (case.narrow(), case.paths());
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best: Vec<_> = all.into_iter().take(count).map(|(path, _)| path).collect();
        prop_assert_eq!(chain.n_best(emissions.view(), count), best);
    }

    #[test]
    fn probabilities_are_sums_over_paths(case in cases()) {
        let (chain, emissions) = case.narrow();
        let (posterior, total) = (chain.posterior(emissions.view()), case.log_mass(|_| true));
        prop_assert!((posterior.log_partition() - total).abs() < 2e-5);
        for ((token, tag), &marginal) in posterior.marginals().indexed_iter() {
            prop_assert!((f64::from(marginal) - (case.log_mass(|path| path[token] == tag) - total).exp()).abs() < 2e-5);
        }
        let (best, start) = (chain.viterbi(emissions.view()), emissions.nrows() / 2);
        let expected = (case.log_mass(|path| path[start..] == best[start..]) - total).exp();
        prop_assert!((posterior.probability(start, &best[start..]) - expected).abs() < 2e-5);
    }

    #[test]
    fn a_teachers_marginals_give_the_mean_loss_of_its_paths(seed: u64, picks: [prop::sample::Index; 2], share in 0.1..0.9f32) {
        let case = Case::new(Scheme::Bioes, 3, 2.0, seed);
        let ((chain, emissions), all) = (case.narrow(), case.paths());
        // Paths that differ at one token are the only ones with their marginals.
        let first = &picks[0].get(&all).0;
        let near: Vec<_> = all.iter().filter(|(path, _)| path[..2] == first[..2]).collect();
        let paths = [(first, share), (&picks[1].get(&near).0, 1.0 - share)];
        let target = |token: usize| match paths.map(|(path, share)| (path[token], share)) {
            [(a, _), (b, _)] if a == b => Target::Chances([(a, 1.0)].into()),
            both => Target::Chances(both.into()),
        };
        let loss = |targets: &[Target]| {
            let mut by_transitions = Array2::zeros(case.transitions.dim());
            let (loss, by_emissions) = chain.loss(emissions.view(), targets, &mut by_transitions);
            [loss].into_iter().chain(by_emissions.into_iter().map(f64::from)).chain(by_transitions).collect::<Vec<_>>()
        };
        let [a, b] = paths.map(|(path, _)| loss(&path.iter().copied().map(Target::Tag).collect::<Vec<_>>()));
        for (soft, (a, b)) in loss(&[0, 1, 2].map(target)).into_iter().zip(a.into_iter().zip(b)) {
            prop_assert!((soft - f64::from(share) * a - f64::from(1.0 - share) * b).abs() < 1e-4);
        }
    }

    #[test]
    fn gradients_are_finite_differences(case in cases(), pick: prop::sample::Index, hidden in prop_oneof![Just(0u8), any::<u8>()]) {
        let path = pick.get(&case.paths()).0.clone();
        let target = |(token, &tag): (usize, &TagId)| match hidden >> (2 * token) & 3 {
            1 => Target::Any,
            2 => Target::OneOf([tag, pick.index(case.tags.size())].into()),
            _ => Target::Tag(tag),
        };
        let targets: Vec<_> = path.iter().enumerate().map(target).collect();
        let (chain, emissions) = case.narrow();
        let mut by_transitions = Array2::zeros(case.transitions.dim());
        let (loss, by_emissions) = chain.loss(emissions.view(), &targets, &mut by_transitions);
        prop_assert!((loss - case.loss(&targets)).abs() < 2e-5);

        let difference = |nudge: &dyn Fn(&mut Case, f64)| {
            let (mut up, mut down) = (case.clone(), case.clone());
            nudge(&mut up, 1e-4);
            nudge(&mut down, -1e-4);
            (up.loss(&targets) - down.loss(&targets)) / 2e-4
        };
        for (at, &slope) in by_emissions.indexed_iter() {
            prop_assert!((f64::from(slope) - difference(&|case, by| case.emissions[at] += by)).abs() < 1e-5);
        }
        for (at, &slope) in by_transitions.indexed_iter() {
            prop_assert!((slope - difference(&|case, by| case.transitions[at] += by)).abs() < 1e-5);
        }
    }
}

#[test]
fn scores_that_favour_an_illegal_path_get_the_best_legal_one() {
    let decode = |scheme, emissions: Array2<f32>| {
        let tags = TagSet::new(scheme, vec!["ROCK".into()]).unwrap();
        let path = Chain::new(&tags, Array2::zeros((tags.size() + 1, tags.size() + 1)).view())
            .viterbi(emissions.view());
        path.into_iter().map(|tag| tags.name(tag)).collect::<Vec<_>>()
    };
    assert_eq!(decode(Scheme::Bio, array![[2.0, 1.0, 0.0], [0.0, 0.0, 9.0]]), ["B-ROCK", "I-ROCK"]);
    assert_eq!(decode(Scheme::Bio, array![[0.0, 1.0, 9.0]]), ["B-ROCK"]);
    assert_eq!(decode(Scheme::Bioes, array![[0.0, 9.0, 0.0, 0.0, 1.0]]), ["S-ROCK"]);
}

#[test]
fn long_sentences_with_huge_scores_keep_finite_probabilities() {
    for scale in [8.0, 37.0, 1000.0] {
        let (chain, emissions) = Case::new(Scheme::Bioes, 5000, scale, 1).narrow();
        let marginals = chain.posterior(emissions.view()).marginals();
        assert!(marginals.outer_iter().all(|row| (row.sum() - 1.0).abs() < 1e-4));
    }
}
