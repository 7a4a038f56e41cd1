//! BERT against what `transformers` gives, which `fixtures/make.py` stored.

mod common;

use std::fs;
use std::path::Path;

use common::fixture;
use geo_core::{Document, Model, Span, Structure, Tagger};
use geo_seq_models::{Bert, Network, is_hub_name};
use safetensors::SafeTensors;
use serde::Deserialize;
use tempfile::TempDir;

#[derive(Deserialize)]
struct Answer {
    text: String,
    step: usize,
    rows: Vec<Vec<f32>>,
    entities: Vec<(String, String)>,
}

fn assert_as_in_transformers(model: &Path, answers: &str) {
    let (bert, tagger) = (Bert::load(model).unwrap(), Network::pretrained(model).unwrap());
    for line in fs::read_to_string(fixture(answers)).unwrap().lines() {
        let Answer { text, step, rows, entities } = serde_json::from_str(line).unwrap();
        let (_, ours) = bert.encode(&text);
        assert_eq!(ours.nrows(), rows.len(), "{text}");
        for (ours, theirs) in ours.outer_iter().zip(rows) {
            assert!(
                ours.iter().step_by(step).zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-4),
                "{text}"
            );
        }
        let document = tagger.tag(&text).unwrap();
        let found: Vec<_> =
            document.entities().map(|entity| (entity.label().to_owned(), entity.text().to_owned())).collect();
        assert_eq!(found, entities);
    }
}

#[test]
fn a_tiny_bert_gives_the_outputs_and_entities_of_transformers() {
    assert_as_in_transformers(&fixture("tiny-bert"), "tiny-bert.jsonl");
}

#[test]
#[cfg(feature = "hub")]
#[ignore = "fetches 430 MB from the hub"]
fn a_real_checkpoint_does_too() {
    assert_as_in_transformers("dslim/bert-base-NER".as_ref(), "bert-base-NER.jsonl");
}

/// The tiny BERT, with each tensor renamed or left out.
fn altered(rename: impl Fn(&str) -> Option<String>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in ["config.json", "vocab.txt", "tokenizer_config.json"] {
        fs::copy(fixture("tiny-bert").join(file), folder.path().join(file)).unwrap();
    }
    let bytes = fs::read(fixture("tiny-bert/model.safetensors")).unwrap();
    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    let renamed = tensors.into_iter().filter_map(|(name, tensor)| Some((rename(&name)?, tensor)));
    fs::write(folder.path().join("model.safetensors"), safetensors::serialize(renamed, None).unwrap())
        .unwrap();
    folder
}

#[test]
fn old_and_unprefixed_tensor_names_load_alike() {
    let old =
        altered(|name| Some(name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")));
    let bare = altered(|name| Some(name.replace("bert.", "")));
    for folder in [old, bare] {
        assert_as_in_transformers(folder.path(), "tiny-bert.jsonl");
    }
}

#[test]
fn a_faulty_folder_is_an_error_that_says_what_to_do() {
    let missing = "bert.encoder.layer.1.output.dense.bias";
    let folder = altered(|name| (name != missing).then(|| name.to_owned()));
    let fault = || Bert::load(folder.path()).unwrap_err().to_string();
    assert!(fault().contains(missing));

    fs::write(folder.path().join("model.safetensors"), "cut short").unwrap();
    assert!(fault().contains("damaged"));
    fs::rename(folder.path().join("model.safetensors"), folder.path().join("pytorch_model.bin")).unwrap();
    assert!(fault().contains("torch.load('pytorch_model.bin'"));
    fs::write(folder.path().join("config.json"), r#"{"model_type": "roberta"}"#).unwrap();
    assert!(fault().contains("roberta"));
}

#[test]
fn capitals_that_the_vocabulary_lacks_are_looked_up_in_lower_case() {
    let bert = Bert::load(fixture("tiny-bert")).unwrap();
    let (words, rows) = bert.encode("SHRIMP定年");
    assert_eq!((&"SHRIMP定年"[words[0]], &rows), ("SHRIMP", &bert.encode("shrimp定年").1));
    assert_ne!(rows, bert.encode("新定年").1);
    assert_eq!(bert.encode("").1.nrows(), 0);
}

#[test]
fn each_given_character_gets_one_tag_whatever_word_piece_makes_of_it() {
    let mut document = Document::new("锆石U-Pb年龄\u{200B} 125.3Ma");
    let tokens: Vec<_> =
        document.text().char_indices().map(|(at, c)| Span::new(at, at + c.len_utf8())).collect();
    document.set_structure(Structure { tokens: tokens.clone(), ..Structure::default() }).unwrap();
    document.set_entities(vec![geo_core::Annotation::new(6..10, "METHOD")]).unwrap();
    let mut config = common::config(geo_seq_models::Preset::BertBilstm);
    config.min_confidence = 0.0;
    let network = Network::untrained(&vec![document.clone()].into(), &config).unwrap();
    assert_eq!(network.marginals(&document).unwrap().tokens, tokens);
    let tagged = network.tag(document.text()).unwrap();
    assert!(
        tagged.entities().len() > 0 && tagged.entities().all(|entity| !entity.text().contains(['#', '[']))
    );
}

#[test]
fn a_mistyped_path_is_never_taken_for_a_name_on_the_hub() {
    assert!(["dslim/bert-base-NER", "owner/bert_v1.1"].iter().all(|name| is_hub_name(name.as_ref())));
    let paths =
        ["model", "out/model.geokg", "./a/b", "/a/b", "a/b/c", "../b", "src/absent", "模型/m", "a/b?c"];
    assert!(paths.iter().all(|path| !is_hub_name(path.as_ref())));
}
