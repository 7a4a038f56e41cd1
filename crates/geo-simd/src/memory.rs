//! Hints about memory. They change how long things take, and nothing else.

#![allow(unsafe_code)]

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
