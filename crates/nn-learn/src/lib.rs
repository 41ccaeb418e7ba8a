//! Learning rules for classic neural networks: backpropagation, Delta, Hebb and more.
#![no_std]
