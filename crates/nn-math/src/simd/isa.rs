//! Choosing the instruction set.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fearless_simd::Level;

/// An instruction set that kernels are compiled for. Results differ between them by rounding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Isa {
    /// x86-64 with AVX-512, from Ice Lake and Zen 4 on.
    Avx512,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// Any x86-64.
    Sse2,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly built with `simd128`.
    Wasm,
    /// One number at a time, anywhere.
    Scalar,
}

/// Fastest first.
const ALL: [Isa; 6] = [Isa::Avx512, Isa::Avx2, Isa::Sse2, Isa::Neon, Isa::Wasm, Isa::Scalar];

/// The index in `ALL` of the set in use, once it is known.
static CURRENT: AtomicU8 = AtomicU8::new(u8::MAX);

impl Isa {
    /// The sets that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Isa> {
        ALL.into_iter().filter(|&isa| Backend::of(isa).is_some())
    }

    /// The set in use: the one that the environment variable `NN_SIMD` names, if the processor
    /// has it, or else the fastest.
    #[inline(always)]
    pub fn current() -> Isa {
        ALL.get(usize::from(CURRENT.load(Relaxed))).copied().unwrap_or_else(Self::detect)
    }

    /// Makes the whole process use this set, to compare it with another. No kernel may be running.
    /// Returns false, and changes nothing, if the processor lacks it.
    pub fn select(self) -> bool {
        let available = Backend::of(self).is_some();
        if available {
            CURRENT.store(self as u8, Relaxed);
        }
        available
    }

    /// The name that `NN_SIMD` takes.
    pub fn name(self) -> &'static str {
        ["avx512", "avx2", "sse2", "neon", "wasm", "scalar"][self as usize]
    }

    #[cold]
    fn detect() -> Isa {
        #[cfg(feature = "std")]
        let named = std::env::var("NN_SIMD")
            .ok()
            .and_then(|name| Self::available().find(|isa| isa.name() == name));
        #[cfg(not(feature = "std"))]
        let named = None;
        let isa = named.or_else(|| Self::available().next()).unwrap_or(Isa::Scalar);
        isa.select();
        isa
    }
}

/// An instruction set with the proof that the processor has it.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(fearless_simd::WasmSimd128),
    Scalar,
}

#[doc(hidden)]
impl Backend {
    #[inline(always)]
    pub fn current() -> Backend {
        Self::of(Isa::current()).unwrap_or(Backend::Scalar)
    }

    #[inline(always)]
    fn of(isa: Isa) -> Option<Backend> {
        match (isa, Level::try_detect().unwrap_or(Level::baseline())) {
            #[cfg(target_arch = "x86_64")]
            (Isa::Avx512, level) => level.as_avx512().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            (Isa::Avx2, level) => level.as_avx2().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            (Isa::Sse2, level) => level.as_sse2().map(Backend::Sse2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            (Isa::Neon, level) => level.as_neon().map(Backend::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (Isa::Wasm, level) => level.as_wasm_simd128().map(Backend::Wasm),
            (Isa::Scalar, _) => Some(Backend::Scalar),
            _ => None,
        }
    }
}
