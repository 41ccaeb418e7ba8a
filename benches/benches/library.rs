//! Every case through criterion, on random data: `cargo xtask bench [FILTER]`.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use nn_benches::{
    Result,
    cases::{Case, HEADLINE, NEIGHBOURS},
    work::prepare,
};
use nn_core::Threads;

fn main() -> Result {
    let (brief, threads, folder) =
        (Duration::from_millis(500), Threads::all(), tempfile::tempdir()?);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(brief)
        .measurement_time(4 * brief)
        .configure_from_args();
    let mut cases: Vec<Case> =
        HEADLINE.iter().chain(NEIGHBOURS).map(|&case| Case { file: None, ..case }).collect();
    cases.sort_by_key(Case::name);
    cases.dedup_by_key(|case| case.name());
    let mut group = criterion.benchmark_group("nn");
    for case in cases {
        let (x, y) = case.data(None)?;
        let mut prepared = prepare(&case, &x, &y, folder.path(), &threads)?;
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(prepared.items as u64));
        group.bench_function(case.name(), |bencher| bencher.iter(&mut prepared.repeat));
    }
    group.finish();
    Ok(())
}
