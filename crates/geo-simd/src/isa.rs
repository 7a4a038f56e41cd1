use std::sync::LazyLock;

use fearless_simd::Level;

/// The most `f32` lanes that any vector has. Rows padded to a multiple of it need no scalar tail.
pub const LANES: usize = 16;

/// An instruction set that this processor runs.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub(crate) Level);

impl Isa {
    /// The fastest, or AVX2 if `GEOKG_NO_AVX512` is set.
    pub fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| match Level::new() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) if std::env::var_os("GEOKG_NO_AVX512").is_some() => {
                Level::new().as_avx2().map_or(Level::baseline(), fearless_simd::Simd::level)
            }
            level => level,
        });
        Self(*BEST)
    }

    /// All of them, so that tests reach the code that older processors would run.
    pub fn all() -> Vec<Self> {
        let levels = [
            Some(Level::new()),
            Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::new().as_avx2().map(fearless_simd::Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::new().as_sse4_2().map(fearless_simd::Simd::level),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }
}
