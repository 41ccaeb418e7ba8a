//! The program whose size the others add to.

fn main() {
    println!("nothing");
}
