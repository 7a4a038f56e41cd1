//! Layouts and hints for memory. They change how long things take, and nothing else.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

use crate::LANES;

/// A cache line of values.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Line<T>(pub [T; LANES]);

/// Values that start on a cache line, so that no vector of a padded row straddles two.
#[derive(Debug, Default)]
pub struct Aligned {
    values: Vec<f32>,
    start: usize,
}

impl Aligned {
    /// `length` times `value`.
    pub fn filled(length: usize, value: f32) -> Self {
        let mut values = vec![value; length + LANES];
        let start = values.as_ptr().align_offset(size_of::<Line<f32>>()).min(LANES);
        values.truncate(start + length);
        Self { values, start }
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        let mut copy = Self::filled(self.len(), 0.0);
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for Aligned {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.values[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values[self.start..]
    }
}

/// Asks the processor to start loading `values` into its cache, to be changed.
#[inline]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(values)).step_by(64) {
        let line = values.as_ptr().cast::<u8>().wrapping_add(offset);
        // SAFETY: a prefetch reads nothing and cannot fault, and older processors ignore this one.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, preserves_flags, readonly))
        };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// Asks the processor to start loading the cache line of `value`, which need not be valid.
#[inline(always)]
pub fn prefetch_to_read<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Has the GNU allocator keep freed memory for reuse. By default it gives each batch's buffers
/// back to the system, and spends a fifth of training on getting them again. It affects the
/// whole process, so it is for a program's `main` to call.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in
        [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 128 << 20), (libc::M_TOP_PAD, 64 << 20)]
    {
        // SAFETY: these settings take any size, and change no allocation that exists.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

/// Collects a large table in huge pages where Linux gives them on request, which spares random
/// reads a walk through the page tables.
pub(crate) fn in_huge_pages<T>(values: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut table = Vec::<T>::with_capacity(values.len());
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = table.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = (table.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is empty or lies within the table, and this advice keeps its contents.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
    table.extend(values);
    table
}
