//! Samples, matrices and SIMD kernels for classic neural networks.
#![no_std]
