use geo_simd::{Cell, Isa, LANES, Linear, Products};

/// One direction of a recurrent layer, part of the way through a batch. Its rows are sentences.
pub(crate) struct Sweep<'a> {
    isa: Isa,
    cell: Cell,
    size: usize,
    weights: &'a Linear,
    states: Vec<f32>,
    memories: Vec<f32>,
    products: Vec<f32>,
}

impl<'a> Sweep<'a> {
    /// `weights` multiply a state of `size` units. Every sentence starts from zeros.
    pub fn new(isa: Isa, cell: Cell, size: usize, weights: &'a Linear, sentences: usize) -> Self {
        let zeros = vec![0.0; sentences * size.next_multiple_of(LANES)];
        let products = vec![0.0; sentences * weights.stride()];
        Self { isa, cell, size, weights, states: zeros.clone(), memories: zeros, products }
    }

    /// Advances the first `sentences` by a token each, given the product of each one's input.
    pub fn step<'i>(&mut self, sentences: usize, input: impl Fn(usize) -> &'i [f32]) {
        let (size, padded, stride) = (self.size, self.size.next_multiple_of(LANES), self.weights.stride());
        let products = &mut self.products[..sentences * stride];
        self.weights.apply(self.isa, &self.states, padded, products);
        let rows = self.memories.chunks_exact_mut(padded).zip(self.states.chunks_exact_mut(padded));
        for (sentence, (recurrent, (memory, state))) in products.chunks_exact(stride).zip(rows).enumerate() {
            self.cell.forward(self.isa, Products { size, input: input(sentence), recurrent }, memory, state);
        }
    }

    pub fn state(&self, sentence: usize) -> &[f32] {
        &self.states[sentence * self.size.next_multiple_of(LANES)..][..self.size]
    }

    #[cfg(feature = "torch")]
    pub fn memory(&self, sentence: usize) -> &[f32] {
        &self.memories[sentence * self.size.next_multiple_of(LANES)..][..self.size]
    }

    /// The recurrent product that the last step used.
    #[cfg(feature = "torch")]
    pub fn product(&self, sentence: usize) -> &[f32] {
        &self.products[sentence * self.weights.stride()..][..self.cell.gates() * self.size]
    }
}
