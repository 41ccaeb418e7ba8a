//! Tells the firmware's linker where its scripts are.

fn main() {
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-arg-bin=firmware=-L{}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bin=firmware=-Tlink.x");
}
