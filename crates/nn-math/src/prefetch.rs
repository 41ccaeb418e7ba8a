//! Asking for memory before it is needed. A shuffled row is otherwise as slow to fetch as to learn.

use crate::{Real, View};

/// A matrix of fewer bytes is in a near cache already.
const NEAR: usize = 512 * 1024;

impl<T: Real> View<'_, T> {
    /// Starts to bring these lines into the cache, where the processor can be asked to. It changes no result.
    #[inline]
    #[doc(hidden)]
    pub fn prefetch(self, lines: &[u32]) {
        let (shape, values) = (self.shape(), self.values());
        if shape.size() * size_of::<T>() > NEAR {
            for &line in lines {
                request(&values[line as usize * shape.stride()..][..shape.line_len()]);
            }
        }
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn request<T>(values: &[T]) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline]
        fn bytes(isa: Sse2, first: *const i8, len: usize) {
            let offset = first.addr() % 64;
            for line in 0..(offset + len).div_ceil(64) {
                _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add(line * 64).wrapping_sub(offset));
            }
        }
    );
    if let Some(isa) = fearless_simd::Level::baseline().as_sse2() {
        bytes(isa, values.as_ptr().cast(), size_of_val(values));
    }
}

/// Stable Rust has the instruction only for x86.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
fn request<T>(_: &[T]) {}
