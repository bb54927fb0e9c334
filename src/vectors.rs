//! Runs code that is written once for any vector type on the instructions of this CPU.

/// As `fearless_simd::dispatch!`, but x86 processors from before SSE4.2 take the portable path. They have no
/// shuffles, and the kernels with those spelt out would be half of this crate's machine code.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($simd) => dispatch!(@on $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($simd) => dispatch!(@on $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Sse4_2($simd) => dispatch!(@on $simd, $body),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => dispatch!(@on $simd, $body),
            _ => {
                let $simd = fearless_simd::Fallback::new();
                dispatch!(@on $simd, $body)
            }
        }
    };
    (@on $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}

pub(crate) use dispatch;
