//! A heap that knows its peak. An allocator cannot be written without `unsafe`; firmware that does
//! not measure itself can use `LlffHeap` as it is.

use core::{
    alloc::{GlobalAlloc, Layout},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use embedded_alloc::LlffHeap;

const BYTES: usize = 16 * 1024;

static HEAP: LlffHeap = LlffHeap::empty();
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static MEASURED: Measured = Measured;

struct Measured;

// SAFETY: both methods pass their arguments to `HEAP` unchanged.
unsafe impl GlobalAlloc for Measured {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { HEAP.alloc(layout) };
        PEAK.fetch_max(HEAP.used(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { HEAP.dealloc(block, layout) }
    }
}

pub fn start() {
    // SAFETY: `main` calls this once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, BYTES);
    }
}

/// The most bytes that were in use at once.
pub fn peak() -> usize {
    PEAK.load(Relaxed)
}
