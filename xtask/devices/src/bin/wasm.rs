//! The device in WebAssembly. A failed check is a trap, and `main` returns the final accuracy.

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut device = devices::Device::load().unwrap();
    device.predict().unwrap();
    let (_, accuracy) = device.learn().unwrap();
    ExitCode::from(accuracy as u8)
}
