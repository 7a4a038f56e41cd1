//! Every algorithm, on a text whose topics are known.

use std::assert_matches;

use geo_embed::{Algorithm, Error, FileFormat, Loss, Search, Text, TrainConfig, Vectors};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TOPICS: [&str; 3] = ["granite", "rainfall", "滑坡体"];
const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::SkipGram, Algorithm::Cbow, Algorithm::FastText, Algorithm::Glove];

/// Thirty distinct words. Each line keeps mostly to one topic, and the first topic is the commonest.
fn text() -> Text {
    let (mut text, mut random) = (Text::new().unwrap(), ChaCha8Rng::seed_from_u64(1));
    for line in 0..2400 {
        let word = |_| {
            let topic = if random.random_bool(0.9) { line % 4 % 3 } else { random.random_range(0..3) };
            format!("{}{}", TOPICS[topic], random.random_range(0..10))
        };
        let words: Vec<_> = (0..9).map(word).collect();
        text.push(words.iter().map(String::as_str)).unwrap();
    }
    text.push(["rare"]).unwrap();
    text
}

fn config(algorithm: Algorithm) -> TrainConfig {
    TrainConfig { dimensions: 20, ..TrainConfig::new(algorithm) }
}

fn train(text: &Text, config: &TrainConfig) -> Result<Vectors, Error> {
    Vectors::train(text, config, &|_| {})
}

#[test]
fn every_algorithm_and_loss_finds_the_topics() {
    let text = text();
    for (algorithm, loss) in ALGORITHMS
        .into_iter()
        .flat_map(|a| [Loss::NegativeSampling(5), Loss::HierarchicalSoftmax].map(|l| (a, l)))
    {
        let vectors = train(&text, &TrainConfig { loss, ..config(algorithm) }).unwrap();
        assert_eq!(vectors.matrix().dim(), (30, 20));
        assert!(vectors.words().take(10).all(|word| word.starts_with(TOPICS[0])), "the commonest come first");
        for topic in TOPICS {
            let nearest = vectors.similar(&format!("{topic}3"), &Search::top(9)).unwrap();
            assert!(
                nearest.iter().all(|near| near.word.starts_with(topic)),
                "{algorithm:?} {loss:?} {nearest:?}"
            );
        }
    }
}

#[test]
fn one_thread_and_a_seed_give_the_same_vectors() {
    let (text, pool) = (text(), rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    for algorithm in ALGORITHMS {
        let matrix = |seed| {
            pool.install(|| {
                train(&text, &TrainConfig { seed, epochs: Some(2), ..config(algorithm) })
                    .unwrap()
                    .matrix()
                    .to_owned()
            })
        };
        assert_eq!(matrix(1), matrix(1));
        assert_ne!(matrix(1), matrix(2));
    }
}

#[test]
fn glove_learns_the_same_when_its_counts_spill() {
    let [held, spilled] = [1 << 30, 0].map(|memory_limit| {
        train(&text(), &TrainConfig { memory_limit, ..config(Algorithm::Glove) }).unwrap()
    });
    assert_eq!(held.matrix(), spilled.matrix());
}

#[test]
fn subwords_give_unseen_words_a_vector_before_and_after_saving() {
    let (vectors, folder) =
        (train(&text(), &config(Algorithm::FastText)).unwrap(), tempfile::tempdir().unwrap());
    assert!(vectors.similar("古滑坡体", &Search::top(1)).unwrap()[0].word.starts_with("滑坡体"));
    assert_matches!(vectors.vector("zzzz"), Err(Error::UnknownWord { .. }));
    vectors.save(folder.path().join("v"), FileFormat::Native).unwrap();
    assert_eq!(
        Vectors::load(folder.path().join("v")).unwrap().0.vector("Granites").unwrap(),
        vectors.vector("granites").unwrap()
    );
}

#[test]
fn far_too_high_a_rate_is_an_error_and_never_a_result() {
    for (algorithm, learning_rate) in
        ALGORITHMS.into_iter().flat_map(|algorithm| [50.0, 1e30].map(|rate| (algorithm, rate)))
    {
        match train(&text(), &TrainConfig { learning_rate, ..config(algorithm) }) {
            Ok(vectors) => {
                assert!(learning_rate < 1e3 && vectors.matrix().iter().all(|value| value.is_finite()))
            }
            Err(error) => assert!(error.to_string().contains("diverged"), "{error}"),
        }
    }
}

#[test]
fn too_little_text_and_bad_settings_are_errors() {
    let mut lonely = Text::new().unwrap();
    (0..20).for_each(|line| lonely.push([["a", "b"][line % 2]]).unwrap());
    for text in [Text::new().unwrap(), lonely] {
        assert_matches!(train(&text, &TrainConfig::default()), Err(Error::TooLittleText { .. }));
    }
    assert!(
        train(&text(), &TrainConfig { window: 0, ..Default::default() })
            .unwrap_err()
            .to_string()
            .contains("`window`")
    );
}
