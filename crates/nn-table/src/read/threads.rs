//! Sharing work among rayon's threads, where there are any. No result depends on them.

/// With fewer cells than this, threads cost more than they save.
pub(super) const LARGE: usize = 20_000;

/// How many threads a large piece of work gets.
pub(super) fn count(is_large: bool) -> usize {
    #[cfg(feature = "parallel")]
    let available = || rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    let available = || 1;
    if is_large { available() } else { 1 }
}

/// Does `work` on each item and its index.
pub(super) fn for_each<T: Send>(
    items: &mut [T],
    is_large: bool,
    work: impl Fn(usize, &mut T) + Sync,
) {
    let work = |(index, item)| work(index, item);
    match count(is_large) {
        #[cfg(feature = "parallel")]
        2.. => {
            use rayon::prelude::*;
            items.par_iter_mut().enumerate().for_each(work);
        }
        _ => items.iter_mut().enumerate().for_each(work),
    }
}

/// Does `work`, and meanwhile `here` on this thread.
pub(super) fn beside<T>(is_large: bool, work: impl FnOnce() + Send, here: impl FnOnce() -> T) -> T {
    match count(is_large) {
        #[cfg(feature = "parallel")]
        2.. => rayon::in_place_scope(|scope| {
            scope.spawn(|_| work());
            here()
        }),
        _ => {
            work();
            here()
        }
    }
}
