//! Aligned memory, without `unsafe`.

use alloc::{vec, vec::Vec};
use core::ops::{Deref, DerefMut};

use crate::{Real, view::ALIGNMENT};

/// A fixed number of floats that start on a cache line, also after cloning.
#[derive(Debug, Default)]
pub struct Buffer<T> {
    /// The values, after `start` elements of slack.
    storage: Vec<T>,
    start: usize,
}

impl<T: Real> Buffer<T> {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        if len == 0 {
            return Self::default();
        }
        let mut storage = vec![T::ZERO; len + ALIGNMENT / size_of::<T>()];
        let start = storage.as_ptr().addr().wrapping_neg() % ALIGNMENT / size_of::<T>();
        storage.truncate(start + len);
        Self { storage, start }
    }
}

impl<T: Real> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
