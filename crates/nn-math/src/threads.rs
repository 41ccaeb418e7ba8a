//! Threads that a caller lends to a computation.

use alloc::vec::Vec;
use core::ops::Range;
#[cfg(feature = "parallel")]
use std::sync::{Arc, OnceLock};

use crate::{Real, ViewMut};

/// The threads that a computation may use. Work is cut up by its shape alone, so the count never
/// changes a result. Clones share one pool, which starts when it is first needed.
#[derive(Debug, Clone, Default)]
pub struct Threads {
    #[cfg(feature = "parallel")]
    pool: Option<Arc<(usize, OnceLock<Option<rayon::ThreadPool>>)>>,
}

/// Cuts a thread's share of lines into blocks of `len`, a multiple of 4. A last single line joins
/// the block before it: alone it would be summed in another order, depending on where the share began.
pub fn blocks(lines: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = lines;
    let firsts = (start..end).step_by(len).filter(move |&first| first == start || end - first > 1);
    firsts.map(move |first| first..if end - first <= len + 1 { end } else { first + len })
}

/// Lines of memory that can be cut in two, for two threads.
pub trait Split: Sized + Send {
    /// The lines before `line`, and the rest.
    fn split(self, line: usize) -> (Self, Self);
}

impl<T: Real> Split for ViewMut<'_, T> {
    fn split(self, line: usize) -> (Self, Self) {
        self.split_lines(line)
    }
}

impl Threads {
    /// The multiplications that repay a fork and a join: about four microseconds' worth.
    #[doc(hidden)]
    pub const WORTH_A_THREAD: usize = 500_000;

    /// The calling thread alone.
    pub fn one() -> &'static Self {
        static ONE: Threads = Threads {
            #[cfg(feature = "parallel")]
            pool: None,
        };
        &ONE
    }

    /// `count` threads, up to 1,024; or one for each core if `count` is 0.
    #[cfg(feature = "parallel")]
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let count = if count == 0 { cores() } else { count.min(1024) };
        Self { pool: (count > 1).then(|| Arc::new((count, OnceLock::new()))) }
    }

    /// One thread for each core, or the calling thread alone without the `parallel` feature.
    pub fn all() -> Self {
        #[cfg(feature = "parallel")]
        return Self::new(0);
        #[cfg(not(feature = "parallel"))]
        Self::default()
    }

    /// How many threads there are.
    pub fn count(&self) -> usize {
        #[cfg(feature = "parallel")]
        if let Some(pool) = &self.pool {
            return pool.0;
        }
        1
    }

    /// These threads if `worthwhile`, and otherwise the calling thread alone.
    #[inline]
    #[doc(hidden)]
    pub fn only_if(&self, worthwhile: bool) -> &Self {
        if worthwhile { self } else { Self::one() }
    }

    /// If the system refuses to start threads, the caller does the work.
    #[cfg(feature = "parallel")]
    #[inline]
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let (count, pool) = &**self.pool.as_ref()?;
        pool.get_or_init(|| rayon::ThreadPoolBuilder::new().num_threads(*count).build().ok())
            .as_ref()
    }

    /// Runs `work` inside the pool, where the forks that it makes are cheap.
    #[doc(hidden)]
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        #[cfg(feature = "parallel")]
        if let Some(pool) = self.pool() {
            return pool.install(work);
        }
        work()
    }

    /// Runs two jobs, at once if a thread is free.
    #[inline]
    pub fn join(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        #[cfg(feature = "parallel")]
        if let Some(pool) = self.pool() {
            pool.join(first, second);
            return;
        }
        first();
        second();
    }

    /// Calls `work` with the index of each job and the job.
    pub fn each<J: Send>(&self, jobs: &mut [J], work: impl Fn(usize, &mut J) + Sync) {
        self.each_chunk(jobs, 1, |index, job| work(index, &mut job[0]));
    }

    /// Calls `work` with the index of each run of `len` items, and the run.
    pub fn each_chunk<I: Send>(
        &self,
        items: &mut [I],
        len: usize,
        work: impl Fn(usize, &mut [I]) + Sync,
    ) {
        self.halve(0, items, len.max(1), &work);
    }

    /// Halving keeps the same part of repeated work on the same thread, and so in its cache.
    fn halve<I: Send>(
        &self,
        first: usize,
        items: &mut [I],
        len: usize,
        work: &(dyn Fn(usize, &mut [I]) + Sync),
    ) {
        if items.len() <= len || self.count() == 1 {
            return items
                .chunks_mut(len)
                .zip(first..)
                .for_each(|(chunk, index)| work(index, chunk));
        }
        let half = items.len().div_ceil(len) / 2;
        let (head, tail) = items.split_at_mut(half * len);
        self.join(
            || self.halve(first, head, len, work),
            || self.halve(first + half, tail, len, work),
        );
    }

    /// Calls `work` on runs of the lines of `whole`, one run for each thread that `cost`, the
    /// multiplications in a line, is worth. A product gives the same bits on any such run.
    #[inline]
    #[doc(hidden)]
    pub fn share<S: Split>(
        &self,
        whole: S,
        lines: usize,
        cost: usize,
        work: impl Fn(Range<usize>, S) + Sync,
    ) {
        match self.count() {
            1 => work(0..lines, whole),
            count => self.share_among(
                count.min(lines.saturating_mul(cost) / Self::WORTH_A_THREAD),
                whole,
                0..lines,
                &work,
            ),
        }
    }

    fn share_among<S: Split>(
        &self,
        count: usize,
        whole: S,
        lines: Range<usize>,
        work: &(dyn Fn(Range<usize>, S) + Sync),
    ) {
        let count = count.min(lines.len() / 8);
        if count < 2 {
            return work(lines, whole);
        }
        let cut = lines.len() * (count / 2) / count / 4 * 4;
        let (head, tail) = whole.split(cut);
        let middle = lines.start + cut;
        self.join(
            || self.share_among(count / 2, head, lines.start..middle, work),
            || self.share_among(count - count / 2, tail, middle..lines.end, work),
        );
    }

    /// The results of jobs `0..count`, in order.
    pub fn map<R: Send>(&self, count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let mut results: Vec<Option<R>> = (0..count).map(|_| None).collect();
        self.each(&mut results, |index, result| *result = Some(work(index)));
        results.into_iter().flatten().collect()
    }
}
