//! Feedforward, feedback and self-organizing neural networks.
#![no_std]
