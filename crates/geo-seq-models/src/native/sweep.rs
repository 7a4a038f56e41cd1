use geo_simd::{Aligned, Cell, Isa, LANES, Linear, Order, Products, prefetch_to_read};

/// One direction of a recurrent layer, part of the way through a batch. Its rows are sentences.
pub(crate) struct Sweep<'a> {
    isa: Isa,
    cell: Cell,
    size: usize,
    weights: &'a Linear,
    states: Aligned,
    memories: Aligned,
    products: Aligned,
    order: Order,
}

impl<'a> Sweep<'a> {
    /// `weights` multiply a state of `size` units. Every sentence starts from zeros.
    pub fn new(isa: Isa, cell: Cell, size: usize, weights: &'a Linear, sentences: usize) -> Self {
        let zeros = Aligned::filled(sentences * size.next_multiple_of(LANES), 0.0);
        let products = Aligned::filled(sentences * weights.stride(), 0.0);
        Self {
            isa,
            cell,
            size,
            weights,
            states: zeros.clone(),
            memories: zeros,
            products,
            order: Order::Rising,
        }
    }

    /// Advances the first `sentences` by a token each, given the product of each one's input.
    pub fn step<'i>(&mut self, sentences: usize, input: impl Fn(usize) -> &'i [f32]) {
        let (size, padded, stride) = (self.size, self.size.next_multiple_of(LANES), self.weights.stride());
        let products = &mut self.products[..sentences * stride];
        self.weights.apply_in(self.order, &self.states, padded, products);
        self.order = if self.order == Order::Rising { Order::Falling } else { Order::Rising };
        let rows = self.memories.chunks_exact_mut(padded).zip(self.states.chunks_exact_mut(padded));
        for (sentence, (recurrent, (memory, state))) in products.chunks_exact(stride).zip(rows).enumerate() {
            // A table's rows lie far apart.
            let next = input((sentence + 1).min(sentences - 1));
            next[..self.cell.gates() * size].iter().step_by(LANES).for_each(|value| prefetch_to_read(value));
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

    /// The recurrent products that the last step used.
    #[cfg(feature = "torch")]
    pub fn products(&self, sentences: usize) -> &[f32] {
        &self.products[..sentences * self.weights.stride()]
    }
}
