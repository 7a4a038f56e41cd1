use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::{Floats, Result};
use ndarray::Array2;
use tch::{Device, Kind, TchError, Tensor};

use super::device::AllThreads;
use super::forward::Pass;
use super::transformer::{Dropout, Windows};
use super::{backend, device, tensor, values};
use crate::Frozen;
use crate::batch::Batch;
use crate::layers::{Layer, Layers, Weights};
use crate::stored::Stored;

/// The frozen layers' outputs are kept up to this many numbers: 4 GB, or 1.3 million pieces.
const MAX_KEPT: usize = 1 << 30;

/// The frozen layers' output for each window that has been seen.
#[derive(Debug, Default)]
struct Kept {
    outputs: HashMap<Vec<u32>, Tensor>,
    numbers: usize,
}

/// A network's weights on a device. Those that training changes gather gradients.
#[derive(Debug)]
pub(crate) struct Engine {
    pub(super) layers: Layers,
    /// How many slots each field has.
    pub(super) slots: Vec<usize>,
    pub(super) tensors: BTreeMap<String, Tensor>,
    pub(super) device: Device,
    /// What BERT's products are computed in.
    pub(super) precision: Kind,
    /// Whether native kernels take the recurrent steps, which are slow in libtorch on the CPU.
    pub(super) splices: bool,
    /// How many of the first layers are BERT's frozen ones.
    pub(super) frozen: usize,
    kept: RefCell<Kept>,
}

impl Engine {
    pub fn for_tagging(stored: &Stored, device: crate::Device) -> Result<Self> {
        let device = device::open(device)?;
        let place = |(name, shape): (String, Vec<usize>)| {
            tensor(&stored.weights[&name].0, &shape).f_to_device(device).map(|tensor| (name, tensor))
        };
        Ok(Self {
            layers: stored.layers.clone(),
            slots: stored.inputs.fields.iter().map(|field| field.source.slots()).collect(),
            tensors: stored
                .shapes()
                .into_iter()
                .flatten()
                .map(place)
                .collect::<Result<_, _>>()
                .map_err(backend)?,
            device,
            precision: Kind::Float,
            splices: false,
            frozen: 0,
            kept: RefCell::default(),
        })
    }

    pub(super) fn for_training(stored: &Stored, device: crate::Device) -> Result<Self> {
        let mut engine = Self::for_tagging(stored, device)?;
        engine.splices = engine.device == Device::Cpu;
        engine.precision = device::training_precision(engine.device);
        let is_bert =
            |(_, layer): &&(String, Layer)| matches!(layer, Layer::Pieces { .. } | Layer::Transformer { .. });
        let bert_layers = stored.layers.0.iter().take_while(is_bert).count();
        engine.frozen = match stored.config.bert.frozen {
            Frozen::All => bert_layers,
            Frozen::Half => bert_layers.div_ceil(2),
            Frozen::Lowest(0) => 0,
            Frozen::Lowest(count) => bert_layers.min(count.saturating_add(1)),
        };
        let fixed = stored.layers.0.iter().enumerate().filter(|(index, (_, layer))| {
            *index < engine.frozen
                || matches!(layer, Layer::Embedding { field, .. } if stored.inputs.fields[*field].pretrained)
        });
        let fixed: Vec<String> = fixed.map(|(_, (name, _))| format!("{name}.")).collect();
        for (name, tensor) in &engine.tensors {
            let _ = tensor.set_requires_grad(!fixed.iter().any(|prefix| name.starts_with(prefix)));
        }
        Ok(engine)
    }

    pub fn emissions(&self, batch: &Batch) -> Result<Array2<f32>> {
        let _threads = self.runs_bert().then(AllThreads::new);
        tch::no_grad(|| Pass::new(self, batch, Dropout(None))?.emissions()).map_err(backend)
    }

    /// Whether a pass runs any of BERT's layers that are not frozen.
    pub(super) fn runs_bert(&self) -> bool {
        self.layers.0[self.frozen..].iter().any(|(_, layer)| matches!(layer, Layer::Transformer { .. }))
    }

    pub(super) fn learnt(&self) -> impl Iterator<Item = (&String, &Tensor)> {
        self.tensors.iter().filter(|(_, tensor)| tensor.requires_grad())
    }

    pub(super) fn learnt_weights(&self) -> Weights {
        self.learnt().map(|(name, tensor)| (name.clone(), Floats(values(tensor)))).collect()
    }

    pub(super) fn set_weights(&self, weights: &Weights) -> Result<(), TchError> {
        let mut known = self.learnt().filter_map(|(name, tensor)| Some((tensor, weights.get(name)?)));
        known
            .try_for_each(|(old, Floats(new))| old.detach().f_copy_(&Tensor::from_slice(new).f_view_as(old)?))
    }

    /// What the last frozen layer makes of `windows`, computed once for each.
    pub(super) fn frozen_output(&self, windows: &[Vec<u32>]) -> Result<Tensor, TchError> {
        let mut kept = self.kept.borrow_mut();
        let mut new: Vec<Vec<u32>> =
            windows.iter().filter(|window| !kept.outputs.contains_key(*window)).cloned().collect();
        new.sort_unstable();
        new.dedup();
        if !new.is_empty() {
            let _threads = AllThreads::new();
            let (layout, mut rows) = (Windows::new(self, &new)?, Tensor::new());
            for (name, layer) in &self.layers.0[..self.frozen] {
                rows = layout.run(name, layer, &rows, &mut Dropout(None))?;
            }
            kept.numbers += rows.numel();
            let lengths: Vec<i64> = new.iter().map(|window| window.len() as i64).collect();
            kept.outputs.extend(new.iter().cloned().zip(rows.f_split_with_sizes(lengths, 0)?));
        }
        let all = Tensor::f_cat(&windows.iter().map(|window| &kept.outputs[window]).collect::<Vec<_>>(), 0)?;
        if kept.numbers > MAX_KEPT {
            new.iter().for_each(|window| _ = kept.outputs.remove(window));
        }
        Ok(all)
    }
}
