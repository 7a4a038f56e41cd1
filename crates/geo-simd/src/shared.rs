//! A matrix that threads update without locks (Hogwild; Niu et al., 2011).
//!
//! Its numbers are relaxed atomics, so a race may lose an update, which training shrugs off, but is
//! never undefined. Rust has no atomic vectors, and a number at a time makes training much
//! slower, so on x86-64 eight are moved by one instruction of assembly.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{f32x8, prelude::*};

use crate::memory::in_huge_pages;
use crate::{ROW_LANES, prefetch};

#[derive(Debug)]
#[repr(C, align(32))]
pub(crate) struct Cells([AtomicU32; ROW_LANES]);

#[allow(unsafe_code)]
impl Cells {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        #[cfg(target_arch = "x86_64")]
        if simd.level().as_avx2().is_some() {
            // SAFETY: the token proves that the processor has AVX.
            return f32x8::load_array(simd, unsafe { self.load_avx() });
        }
        f32x8::load_array(simd, self.0.each_ref().map(|cell| f32::from_bits(cell.load(Relaxed))))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, values: f32x8<S>) {
        #[cfg(target_arch = "x86_64")]
        if simd.level().as_avx2().is_some() {
            // SAFETY: the token proves that the processor has AVX.
            return unsafe { self.store_avx(values.to_array()) };
        }
        let _ = simd;
        self.0.iter().zip(values.to_array()).for_each(|(cell, value)| cell.store(value.to_bits(), Relaxed));
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    #[inline]
    fn load_avx(&self) -> [f32; ROW_LANES] {
        let values: std::arch::x86_64::__m256;
        // SAFETY: `self` is 32 aligned bytes. The instruction tears no aligned four of them, so it
        // does what eight relaxed loads could have done.
        unsafe {
            std::arch::asm!("vmovaps {}, [{}]", out(ymm_reg) values, in(reg) self, options(nostack, preserves_flags))
        };
        bytemuck::cast(values)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    #[inline]
    fn store_avx(&self, values: [f32; ROW_LANES]) {
        let values: std::arch::x86_64::__m256 = bytemuck::cast(values);
        // SAFETY: as for the load; and atomics may be written through a shared reference.
        unsafe {
            std::arch::asm!("vmovaps [{}], {}", in(reg) self, in(ymm_reg) values, options(nostack, preserves_flags))
        };
    }
}

/// Rows of numbers that any thread may read and add to, through its [`Copies`](crate::Copies).
#[derive(Debug)]
pub struct SharedRows {
    cells: Vec<Cells>,
    pub(crate) per_row: usize,
}

impl SharedRows {
    /// Rows of `stride` numbers, a multiple of [`ROW_LANES`], taken from `value` by their column.
    pub fn new(rows: usize, stride: usize, mut value: impl FnMut(usize) -> f32) -> Self {
        let per_row = stride / ROW_LANES;
        let cells = |at: usize| {
            Cells(std::array::from_fn(|lane| value(at % per_row * ROW_LANES + lane).to_bits().into()))
        };
        Self { cells: in_huge_pages((0..rows * per_row).map(cells)), per_row }
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: u32) -> &[Cells] {
        &self.cells[row as usize * self.per_row..][..self.per_row]
    }

    /// Starts to bring some rows into the cache.
    #[inline]
    pub fn prefetch(&self, rows: &[u32]) {
        rows.iter().for_each(|&row| prefetch(self.row(row)));
    }
}
