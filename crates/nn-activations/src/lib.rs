//! Activation functions and their derivatives, vectorised, with no allocator.
#![no_std]
