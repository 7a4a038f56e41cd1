//! BERT's layers on libtorch, with a row for each piece and no padding outside attention.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use tch::{Kind, TchError, Tensor};

use super::{Engine, indices};
use crate::layers::{Layer, PIECE_TABLES, TRANSFORMER_NORMS, TRANSFORMER_PRODUCTS};

/// What BERT was pretrained with.
const BERT_DROPOUT: f32 = 0.1;

/// Draws masks in training. libtorch's own generator is global, and slow.
pub(super) struct Dropout<'a>(pub Option<&'a mut ChaCha8Rng>);

impl Dropout<'_> {
    pub fn apply(&mut self, input: &Tensor, rate: f32) -> Result<Tensor, TchError> {
        let Some(random) = self.0.as_mut().filter(|_| rate > 0.0) else { return Ok(input.shallow_clone()) };
        let mut bytes = vec![0; input.numel()];
        random.fill_bytes(&mut bytes);
        let threshold = (rate * 256.0) as u8;
        let kept = 256.0 / (256.0 - f32::from(threshold));
        // A branch here would be mispredicted half the time.
        let mask: Vec<f32> =
            bytes.into_iter().map(|byte| f32::from(u8::from(byte >= threshold)) * kept).collect();
        input.f_mul(&Tensor::from_slice(&mask).f_to_device(input.device())?.f_view_as(input)?)
    }
}

/// Where the pieces of some windows stand once they are padded to one length.
pub(super) struct Windows<'a> {
    engine: &'a Engine,
    windows: &'a [Vec<u32>],
    /// For each window and position, its piece, or any for padding.
    padded: Tensor,
    /// Whether it is a piece.
    mask: Tensor,
    /// For each piece, its place among the padded ones.
    places: Tensor,
}

impl<'a> Windows<'a> {
    pub fn new(engine: &'a Engine, windows: &'a [Vec<u32>]) -> Result<Self, TchError> {
        let longest = windows.iter().map(Vec::len).max().unwrap_or_default();
        let (mut padded, mut mask, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for window in windows {
            padded.extend((0..longest).map(|at| places.len() + at.min(window.len() - 1)));
            places.extend(mask.len()..mask.len() + window.len());
            mask.extend((0..longest).map(|at| at < window.len()));
        }
        let mask = Tensor::from_slice(&mask)
            .f_view([windows.len() as i64, 1, 1, longest as i64])?
            .f_to_device(engine.device)?;
        Ok(Self {
            engine,
            windows,
            padded: indices(padded, engine.device)?,
            mask,
            places: indices(places, engine.device)?,
        })
    }

    /// Runs one of BERT's layers. The first ignores `input`.
    pub fn run(
        &self,
        name: &str,
        layer: &Layer,
        input: &Tensor,
        dropout: &mut Dropout,
    ) -> Result<Tensor, TchError> {
        let Engine { tensors, precision, device, .. } = self.engine;
        let pair = |part: &str| ["weight", "bias"].map(|kind| &tensors[&format!("{name}.{part}.{kind}")]);
        let normalise = |rows: Tensor, part: &str, epsilon: f32| {
            let [weight, bias] = pair(part);
            rows.f_layer_norm(weight.size(), Some(weight), Some(bias), epsilon.into(), true)
        };
        let multiply = |rows: &Tensor, part: &str| {
            let [weight, bias] = pair(part).map(|tensor| tensor.f_to_kind(*precision));
            rows.f_to_kind(*precision)?.f_linear(&weight?, Some(bias?))
        };
        match *layer {
            Layer::Pieces { epsilon, .. } => {
                let [pieces, positions, types] =
                    PIECE_TABLES.map(|table| &tensors[&format!("{name}.{table}")]);
                let ids = indices(self.windows.iter().flatten().map(|&id| id as usize), *device)?;
                let places = indices(self.windows.iter().flat_map(|window| 0..window.len()), *device)?;
                let sum = pieces
                    .f_index_select(0, &ids)?
                    .f_add(&positions.f_index_select(0, &places)?)?
                    .f_add(&types.f_get(0)?)?;
                dropout.apply(&normalise(sum, "LayerNorm", epsilon)?, BERT_DROPOUT)
            }
            Layer::Transformer { heads, epsilon, .. } => {
                let [query, key, value, merge, widen, narrow] = TRANSFORMER_PRODUCTS;
                let mut add = |rows: &Tensor, added: Tensor, norm: usize| {
                    let added = dropout.apply(&added.f_to_kind(Kind::Float)?, BERT_DROPOUT)?;
                    normalise(rows.f_add(&added)?, TRANSFORMER_NORMS[norm], epsilon)
                };
                let attended = self.attend(
                    [multiply(input, query)?, multiply(input, key)?, multiply(input, value)?],
                    heads,
                )?;
                let rows = add(input, multiply(&attended, merge)?, 0)?;
                add(&rows, multiply(&multiply(&rows, widen)?.f_gelu("none")?, narrow)?, 1)
            }
            _ => Ok(input.shallow_clone()),
        }
    }

    fn attend(&self, products: [Tensor; 3], heads: usize) -> Result<Tensor, TchError> {
        let (size, heads) = (products[0].size()[1], heads as i64);
        let [query, key, value] = products.map(|rows| {
            rows.f_index_select(0, &self.padded)?
                .f_view([self.windows.len() as i64, -1, heads, size / heads])?
                .f_transpose(1, 2)
        });
        let attended = Tensor::f_scaled_dot_product_attention(
            &query?,
            &key?,
            &value?,
            Some(&self.mask),
            0.0,
            false,
            None,
            false,
        )?;
        attended.f_transpose(1, 2)?.f_reshape([-1, size])?.f_index_select(0, &self.places)
    }
}
