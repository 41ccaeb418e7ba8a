//! The device as Cortex-M4 firmware, which reports through the debugger.
#![no_std]
#![no_main]

mod heap;

use cortex_m_semihosting::{debug, hprintln};
use devices::Device;

#[cortex_m_rt::entry]
fn main() -> ! {
    heap::start();
    let mut device = Device::load().unwrap();
    let accuracy = device.predict().unwrap();
    hprintln!("predicting: {}% right, peak heap {} bytes", accuracy, heap::peak());
    let (before, after) = device.learn().unwrap();
    hprintln!("learning: from {}% to {}% right, peak heap {} bytes", before, after, heap::peak());
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
