//! A user of the lower crates that has no `std`.
#![no_std]

#[cfg(feature = "nn-learn")]
pub use nn_learn::Backprop;

pub fn squash(values: &mut [f32]) {
    nn_activations::Activation::Tanh.apply(values);
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
