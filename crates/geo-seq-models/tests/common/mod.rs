//! A tiny corpus, and every preset on a tiny BERT.

#![allow(dead_code, reason = "each test file uses its own share")]

use std::path::{Path, PathBuf};

use geo_core::{Corpus, Dictionary, Document, Tagger, Term};
use geo_seq_models::{Preset, TrainConfig};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn labelled(names: &[&str], label: &str, frames: &[&str]) -> Corpus {
    let labeller =
        Dictionary::new(&names.iter().map(|&name| Term::new(name, label)).collect::<Vec<_>>()).unwrap();
    let texts = names.iter().flat_map(|name| frames.iter().map(move |frame| frame.replace("{}", name)));
    texts.map(|text| labeller.tag(&text).unwrap()).collect()
}

pub fn corpus() -> Corpus {
    labelled(
        &["黄铁矿", "辉钼矿", "方铅矿", "pyrite"],
        "矿物",
        &["钻孔中见{}。", "脉内有{}和水。", "{}广泛分布。", "见{}"],
    )
}

pub fn config(preset: Preset) -> TrainConfig {
    let mut config = preset.config();
    config.bert.model = Some(fixture("tiny-bert"));
    config
}

pub fn configs() -> impl Iterator<Item = (TrainConfig, &'static str)> {
    Preset::ALL.into_iter().map(|(preset, name)| (config(preset), name))
}

pub fn names(document: &Document) -> Vec<&str> {
    document.entities().map(|entity| entity.text()).collect()
}
