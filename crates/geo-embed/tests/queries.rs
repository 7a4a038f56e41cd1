//! Neighbours, analogies, test files and maps, against plain scans and small known cases.

use std::assert_matches;
use std::path::Path;

use geo_core::Term;
use geo_embed::{
    Analogy, AnalogyScore, Error, Metric, Neighbour, PairMethod, Search, SetMethod, Test, Tsne, Vectors,
};
use ndarray::{Array1, Array2, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn numbered(matrix: Array2<f32>) -> Vectors {
    Vectors::new(&(0..matrix.nrows()).map(|row| format!("w{row}")).collect::<Vec<_>>(), matrix).unwrap()
}

fn noise(rows: usize, dimensions: usize, seed: u64) -> Array2<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, dimensions), || random.random_range(-1.0..1.0))
}

/// The columns stand for: a town, gold, iron, nickel, a mineral.
fn mining() -> Vectors {
    let words = ["gold", "kalgoorlie", "iron_ore", "newman", "nickel", "kambalda", "hematite", "Newman"];
    let matrix = array![
        [0., 1., 0., 0., 0.],
        [1., 1., 0., 0., 0.],
        [0., 0., 1., 0., 0.],
        [1., 0., 1., 0., 0.],
        [0., 0., 0., 1., 0.],
        [1., 0., 0., 1., 0.],
        [0., 0., 3., 0., 1.],
        [1., 0., 0.5, 0., 0.5],
    ];
    let mut vectors = Vectors::new(&words, matrix).unwrap();
    let typed =
        [("Kambalda", "LOCATION"), ("newman", "LOCATION"), ("Iron-ore", "COMMODITY"), ("absent", "ROCK")];
    vectors.add_types(&typed.map(|(text, label)| Term::new(text, label)));
    vectors
}

fn words<'a>(found: geo_embed::Result<Vec<Neighbour<'a>>>) -> Vec<&'a str> {
    found.unwrap().iter().map(|neighbour| neighbour.word).collect()
}

#[test]
fn every_query_agrees_with_a_plain_scan() {
    for (seed, rows, dimensions) in [(1, 5, 3), (2, 200, 17), (3, 9001, 4), (4, 9001, 50)] {
        let (vectors, search) = (numbered(noise(rows, dimensions, seed)), Search::top(10));
        let row = |row: usize| vectors.matrix().row(row).to_owned();
        let unit = |vector: Array1<f32>| &vector / vector.dot(&vector).sqrt();
        let check = |found: geo_embed::Result<Vec<Neighbour>>,
                     excluded: usize,
                     sign: f32,
                     score: &dyn Fn(usize) -> f32| {
            let mut expected: Vec<f32> = (excluded..rows).map(score).collect();
            expected.sort_by(|a, b| (sign * b).total_cmp(&(sign * a)));
            let found = found.unwrap();
            assert_eq!(found.len(), expected.len().min(10));
            for (answer, expected) in found.iter().zip(expected) {
                assert!(
                    [answer.score, score(answer.row)]
                        .iter()
                        .all(|score| (score / expected - 1.0).abs() < 1e-3),
                    "{seed} {answer:?}"
                );
            }
        };
        let cosine = |a, b| unit(row(a)).dot(&unit(row(b)));
        check(vectors.similar("w0", &search), 1, 1.0, &|other| cosine(0, other));
        check(vectors.nearest("w0", Metric::Euclidean, &search), 1, -1.0, &|other| {
            (row(0) - row(other)).pow2().sum().sqrt()
        });

        let (analogy, target) =
            (Analogy::new("w0", "w1", "w2"), unit(unit(row(1)) - unit(row(0)) + unit(row(2))));
        check(vectors.analogy(&analogy, PairMethod::CosAdd, &search), 3, 1.0, &|other| {
            target.dot(&unit(row(other)))
        });
        let shifted = |a, b| (1.0 + cosine(a, b)) / 2.0;
        let ratio = |other| shifted(1, other) * shifted(2, other) / (shifted(0, other) + 1e-6);
        check(vectors.analogy(&analogy, PairMethod::CosMul, &search), 3, 1.0, &ratio);
    }
}

#[test]
fn all_four_methods_find_the_town() {
    let (vectors, best) = (mining(), Search::top(1));
    let analogy: Analogy = "Kalgoorlie -gold + iron ore".parse().unwrap();
    for method in [PairMethod::CosAdd, PairMethod::CosMul] {
        assert_eq!(words(vectors.analogy(&analogy, method, &best)), ["newman"]);
    }
    let pairs = [["gold", "kalgoorlie"], ["nickel", "kambalda"], ["tin", "greenbushes"]];
    for method in [SetMethod::CosAvg, SetMethod::LrCos] {
        assert_eq!(words(vectors.analogy_from_pairs(&pairs, "iron_ore", method, &best)), ["newman"]);
        assert_matches!(
            vectors.analogy_from_pairs(&pairs[2..], "gold", method, &best),
            Err(Error::NoKnownPairs)
        );
    }
    assert_eq!("iron-ore+a − b".parse::<Analogy>().unwrap().to_string(), "iron-ore - b + a");
    assert!(["gold", "a + ", "- a + b"].iter().all(|bad| bad.parse::<Analogy>().is_err()));
}

#[test]
fn a_query_can_be_held_to_a_type() {
    let vectors = mining();
    assert_eq!(words(vectors.similar("iron_ore", &Search::top(1))), ["hematite"]);
    assert_eq!(
        words(vectors.similar("iron_ore", &Search::top(9).of_type("locations"))),
        ["newman", "Newman", "kambalda"]
    );
    let message = vectors.similar("gold", &Search::top(1).of_type("ROCK")).unwrap_err().to_string();
    assert!(message.ends_with("the types are COMMODITY, LOCATION"), "{message}");
}

#[test]
fn an_unknown_word_gets_suggestions() {
    assert!(mining().vector("Kalgorlie").unwrap_err().to_string().ends_with("did you mean kalgoorlie?"));
    assert_eq!(mining().suggestions("iron"), ["iron_ore"]);
    assert!(mining().suggestions("rainfall").is_empty());
}

fn test(text: &str) -> geo_embed::Result<Test> {
    let rows: Vec<_> =
        (1..).zip(text.lines().map(|line| line.split(' ').map(str::to_owned).collect())).collect();
    Test::from_rows(Path::new("test"), &rows)
}

#[test]
fn analogy_tests_ignore_case_and_skip_unknown_words() {
    let text =
        ": towns\nGOLD Kalgoorlie iron_ore NEWMAN\ngold kalgoorlie nickel newman\ngold kalgoorlie tin newman";
    let Ok(Test::Analogies(questions)) = test(text) else { panic!("analogies") };
    assert_eq!(
        questions.score(&mining(), PairMethod::CosAdd, 99),
        [("towns", AnalogyScore { correct: 1, asked: 2, skipped: 1 })]
    );
    assert_eq!(
        questions.score(&mining(), PairMethod::CosMul, 4)[0].1,
        AnalogyScore { correct: 1, asked: 1, skipped: 2 }
    );
    assert_eq!(test("theme a x b y\nt 1 2 3 4").unwrap(), test("1 2 3 4").unwrap());
    assert!(test("a1 b c d\na b c").unwrap_err().to_string().starts_with("test:2: "));
}

#[test]
fn pair_tests_correlate_values_and_tied_ranks() {
    let text =
        "one two mean\ngold nickel 1\ngold newman 2\nkalgoorlie kambalda 3\ngold kalgoorlie 9\ngold tin 5";
    let Ok(Test::Pairs(pairs)) = test(text) else { panic!("pairs") };
    let score = pairs.score(&mining(), 99);
    assert_eq!((score.asked, score.skipped), (4, 1));
    // The cosines are 0, 0, 1/2 and the root of 1/2, and their ranks 1.5, 1.5, 3 and 4.
    assert!(
        (score.spearman.unwrap() - 0.9f64.sqrt()).abs() < 1e-9
            && (score.pearson.unwrap() - 0.8632).abs() < 1e-4
    );
    assert_eq!(pairs.score(&mining(), 1).spearman, None);
}

#[test]
fn a_map_keeps_clusters_together_and_follows_its_seed() {
    let (centres, spread) = (noise(4, 30, 1), noise(240, 30, 2));
    let vectors = numbered(Array2::from_shape_fn((240, 30), |(row, column)| {
        centres[[row % 4, column]] + 0.4 * spread[[row, column]]
    }));
    let layout = |rows: usize, seed| {
        Tsne { seed, iterations: 300, ..Default::default() }.layout(
            &vectors,
            &Vec::from_iter(0..rows),
            &mut |_| {},
        )
    };
    let map = layout(240, 0).unwrap();
    for (row, [x, y]) in map.points.iter().enumerate() {
        let distance = |other: &usize| (x - map.points[*other][0]).hypot(y - map.points[*other][1]).to_bits();
        assert_eq!((0..240).filter(|&other| other != row).min_by_key(distance).unwrap() % 4, row % 4);
    }
    assert!((0.0..0.6).contains(&map.divergence), "{}", map.divergence);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_thread.install(|| layout(240, 0)).unwrap(), map);
    assert_ne!(layout(240, 1).unwrap(), map);
    assert!(
        layout(2, 0).unwrap().points.as_flattened().iter().all(|value| value.is_finite())
            && layout(1, 0).is_err()
    );
}
