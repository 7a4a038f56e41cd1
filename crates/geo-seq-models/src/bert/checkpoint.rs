//! A folder of `config.json`, a vocabulary and `model.safetensors`.

use std::collections::BTreeMap;
use std::path::Path;

use geo_core::{Error, Floats, Result};
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::WordPiece;
use super::hub::Store;
use crate::inputs::Inputs;
use crate::layers::{BERT, Layer, Layers, Weights};

const MAX_LAYERS: usize = 1024;

/// The defaults are those of `transformers`.
#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Config {
    model_type: String,
    hidden_act: String,
    position_embedding_type: String,
    vocab_size: usize,
    type_vocab_size: usize,
    max_position_embeddings: usize,
    pub hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
    pub id2label: BTreeMap<usize, String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: "bert".into(),
            hidden_act: "gelu".into(),
            position_embedding_type: "absolute".into(),
            vocab_size: 30522,
            type_vocab_size: 2,
            max_position_embeddings: 512,
            hidden_size: 768,
            intermediate_size: 3072,
            num_attention_heads: 12,
            num_hidden_layers: 12,
            layer_norm_eps: 1e-12,
            id2label: BTreeMap::new(),
        }
    }
}

pub(crate) struct Checkpoint {
    store: Store,
    pub(super) config: Config,
    tensors: Vec<u8>,
}

impl Checkpoint {
    pub fn open(name: &Path) -> Result<Self> {
        let store = Store::new(name)?;
        let config: Config = json(&store, &store.required("config.json")?)?;
        let kind = [&config.model_type, &config.hidden_act, &config.position_embedding_type];
        if kind != ["bert", "gelu", "absolute"] {
            let finding = format!("this is a {} model with {} and {} positions", kind[0], kind[1], kind[2]);
            return Err(
                store.fault(finding, "geokg runs the `bert` type with `gelu` and `absolute` positions")
            );
        }
        if config.num_hidden_layers > MAX_LAYERS {
            return Err(store.fault(
                format!("it has over {MAX_LAYERS} layers, which is the limit"),
                "check its config.json",
            ));
        }
        let Some(path) = store.file("model.safetensors")? else {
            let hint = "geokg does not open pytorch_model.bin, since such a file can run code. Convert it with\n  \
                python -c \"import torch, safetensors.torch as s; s.save_file({k: v.clone().contiguous() for k, v in \
                torch.load('pytorch_model.bin', map_location='cpu', weights_only=True).items()}, 'model.safetensors')\"\n\
                in a folder that has the model's files, and name that folder";
            return Err(store.fault("it has no model.safetensors", hint));
        };
        Ok(Self { tensors: std::fs::read(&path).map_err(Error::reading(&path))?, store, config })
    }

    pub(super) fn fault(&self, finding: &str, hint: &str) -> Error {
        self.store.fault(finding, hint)
    }

    pub fn unfit(&self, finding: impl Into<String>) -> Error {
        unfit(&self.store, finding)
    }

    /// BERT's layers, the last giving a row for each token, and their weights. `inputs` gets its
    /// tokeniser.
    pub fn encoder(&self, inputs: &mut Inputs) -> Result<(Layers, Weights)> {
        inputs.word_piece = Some(self.word_piece()?);
        let (config, mut layers) = (&self.config, Layers::default());
        let (heads, inner, epsilon) =
            (config.num_attention_heads, config.intermediate_size, config.layer_norm_eps);
        let pieces = Layer::Pieces {
            rows: config.vocab_size,
            types: config.type_vocab_size,
            size: config.hidden_size,
            epsilon,
        };
        let mut input = layers.add(&format!("{BERT}embeddings"), pieces);
        for level in 0..config.num_hidden_layers {
            input = layers.add(
                &format!("{BERT}encoder.layer.{level}"),
                Layer::Transformer { input, heads, inner, epsilon },
            );
        }
        layers.add("first_pieces", Layer::FirstPieces { input });
        let (shapes, _) = layers
            .shapes_and_output(inputs)
            .ok_or_else(|| self.unfit("its vocabulary and sizes do not fit together"))?;
        let weights = self.tensors(&shapes)?;
        Ok((layers, shapes.into_iter().map(|(name, _)| name).zip(weights).collect()))
    }

    /// Tensors by their names and shapes. Older files name a normalisation's weights `gamma` and
    /// `beta`, and a bare encoder's have no `bert.` before them.
    pub(super) fn tensors(&self, wanted: &[(String, Vec<usize>)]) -> Result<Vec<Floats>> {
        let file = SafeTensors::deserialize(&self.tensors)
            .map_err(|error| self.unfit(format!("model.safetensors is damaged: {error}")))?;
        let read = |(name, shape): &(String, Vec<usize>)| {
            let old = name
                .replace("LayerNorm.weight", "LayerNorm.gamma")
                .replace("LayerNorm.bias", "LayerNorm.beta");
            let mut names =
                [name, &old].into_iter().flat_map(|name| [name.as_str(), name.trim_start_matches(BERT)]);
            let tensor = names.find_map(|name| file.tensor(name).ok());
            let tensor =
                tensor.ok_or_else(|| self.unfit(format!("model.safetensors lacks the tensor {name}")))?;
            let halves = tensor.data().as_chunks().0.iter().copied();
            let values: Vec<f32> = match tensor.dtype() {
                Dtype::F32 => tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
                Dtype::F16 => halves.map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
                Dtype::BF16 => halves.map(|bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
                other => {
                    return Err(
                        self.unfit(format!("the tensor {name} holds {other:?}, not floating-point numbers"))
                    );
                }
            };
            if tensor.shape() != shape || !values.iter().all(|value| value.is_finite()) {
                return Err(self.unfit(format!("the tensor {name} is not {shape:?} finite numbers")));
            }
            Ok(Floats(values))
        };
        wanted.iter().map(read).collect()
    }

    /// `transformers` 5 saves the vocabulary only in `tokenizer.json`.
    fn word_piece(&self) -> Result<WordPiece> {
        let settings = self.store.file("tokenizer_config.json")?;
        let settings: Value = settings.map(|path| json(&self.store, &path)).transpose()?.unwrap_or_default();
        let has_other = self.store.local("tokenizer.json").is_some();
        let ids =
            match if has_other { self.store.local("vocab.txt") } else { self.store.file("vocab.txt")? } {
                Some(path) => {
                    let lines = std::fs::read_to_string(&path).map_err(Error::reading(&path))?;
                    lines.lines().map(str::to_owned).zip(0..).collect()
                }
                None => {
                    let path = self
                        .store
                        .file("tokenizer.json")?
                        .ok_or_else(|| self.unfit("it has no vocab.txt"))?;
                    let vocabulary =
                        json::<Value>(&self.store, &path)?.pointer_mut("/model/vocab").map(Value::take);
                    serde_json::from_value(vocabulary.unwrap_or_default())
                        .map_err(|_| self.unfit("tokenizer.json has no vocabulary"))?
                }
            };
        let mut word_piece = WordPiece {
            ids,
            lower_case: false,
            strip_accents: false,
            positions: self.config.max_position_embeddings,
        };
        word_piece.lower_case =
            settings["do_lower_case"].as_bool().unwrap_or(!word_piece.ids.contains_key("A"));
        word_piece.strip_accents = settings["strip_accents"].as_bool().unwrap_or(word_piece.lower_case);
        Ok(word_piece)
    }
}

fn unfit(store: &Store, finding: impl Into<String>) -> Error {
    store.fault(finding, "get the model's files again, as `save_pretrained` of `transformers` writes them")
}

fn json<T: DeserializeOwned>(store: &Store, path: &Path) -> Result<T> {
    let parsed = serde_json::from_slice(&std::fs::read(path).map_err(Error::reading(path))?);
    parsed.map_err(|error| unfit(store, format!("{} is damaged: {error}", path.display())))
}
