//! `nn train`.

use std::{
    io,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use nn_fit::{
    Elman, Fit, Fitted, Hebb, Hopfield, Mlp, Model, Perceptron, Progress, Recipe, Som, Table, Trace,
};
use nn_io::{OutputFile, printable};

use crate::{
    args::{
        data::{columns, read},
        families::Family,
        training::{Common, Shared},
    },
    console,
    failure::Failure,
};

pub fn run(family: Family) -> Result<(), Failure> {
    match family {
        Family::Mlp(args) => {
            let mut fit = Mlp::default().rule(args.rule).loss(args.loss);
            if let Some(hidden) = args.hidden {
                fit = fit.hidden(hidden);
            }
            let fit = fit.activation(args.activation).output_activation(args.output_activation);
            let fit = fit.batch(args.batch).momentum(args.momentum).decay(args.decay);
            let shared = Shared {
                common: args.common,
                iterative: args.iterative,
                supervised: args.supervised,
                splits: args.splits,
                textbook: args.textbook,
            };
            train(fit.balance(args.balance).row_weights(args.row_weights.as_deref()), &shared, None)
        }
        Family::Perceptron(args) => {
            let fit = Perceptron::default()
                .activation(args.activation)
                .derivative(args.derivative)
                .initial(args.initial);
            train(
                fit,
                &Shared {
                    common: args.common,
                    iterative: args.iterative,
                    supervised: args.supervised,
                    splits: args.splits,
                    textbook: args.textbook,
                },
                None,
            )
        }
        Family::Hebb(args) => {
            let fit = Hebb::new()
                .rule(args.rule)
                .units(args.units)
                .activation(args.activation)
                .decay(args.decay)
                .initial(args.initial);
            train(
                fit,
                &Shared {
                    iterative: args.iterative,
                    textbook: args.textbook,
                    ..args.common.into()
                },
                None,
            )
        }
        Family::Elman(args) => {
            let fit = Elman::default()
                .rule(args.rule)
                .hidden(args.hidden)
                .window(args.window)
                .lags(args.lags)
                .batch(args.batch);
            let shared = Shared {
                iterative: args.iterative,
                supervised: args.supervised,
                ..args.common.into()
            };
            train(fit.horizon(args.horizon).sequence(args.sequence.as_deref()), &shared, None)
        }
        Family::Hopfield(args) => {
            train(Hopfield::new().rule(args.rule), &args.common.into(), args.label)
        }
        Family::Som(args) => {
            let fit = Som::new()
                .rule(args.rule)
                .grid(args.grid)
                .lattice(args.lattice)
                .torus(args.torus)
                .grow(args.grow);
            let fit = fit
                .neighborhood(args.neighborhood)
                .radius(args.radius)
                .final_radius(args.final_radius);
            let shared = Shared { iterative: args.iterative, ..args.common.into() };
            train(
                fit.distance(args.distance).init(args.init).clusters(args.clusters),
                &shared,
                args.label,
            )
        }
    }
}

/// Gives a fit the shared options that need no table.
fn configure<'a, F>(
    mut fit: Fit<'a, F>,
    Shared { common, iterative, supervised, splits, textbook }: &Shared,
) -> Fit<'a, F> {
    if let Some(fraction) = supervised.validation.as_ref().and_then(|text| text.parse::<f64>().ok())
    {
        fit = fit.validation(fraction);
    }
    let fit = fit.seed(common.seed).precision(common.precision);
    let fit = fit
        .scale(iterative.scale)
        .epochs(iterative.epochs)
        .rate(iterative.rate)
        .shuffle(!iterative.no_shuffle);
    let fit = fit.task(supervised.task).patience(supervised.patience).goal(supervised.goal);
    fit.folds(splits.folds)
        .group(splits.group.as_deref())
        .bias(!textbook.no_bias)
        .trace(textbook.trace.is_some())
}

fn train<F: Recipe>(
    fit: Fit<'_, F>,
    shared: &Shared,
    label: Option<String>,
) -> Result<(), Failure> {
    let Shared { common, iterative, supervised, splits, textbook } = shared;
    let from = common.from.as_ref().map(Model::load).transpose()?;
    let fit = configure(fit, shared).resume(from.as_ref()).threads(common.threads.start());
    fit.check()?;

    let validation = supervised
        .validation
        .as_ref()
        .filter(|text| text.parse::<f64>().is_err())
        .map(PathBuf::from);
    let outputs = Outputs::create(common, textbook.trace.as_deref(), validation.as_deref())?;

    let labels = columns(&iterative.categorical, None)
        .into_iter()
        .chain(splits.group.clone())
        .chain(label.clone());
    let reader = common.reader.reader().as_text(labels);
    let adapted = match &from {
        Some(model) => model.encoding().adapt(reader.clone()),
        None => reader.clone(),
    };
    let table = read(&adapted, &common.data, common.target_file.as_ref())?;
    let alike = reader.like(&table);
    let test = common
        .test
        .as_ref()
        .map(|path| read(&alike, path, common.test_target_file.as_ref()))
        .transpose()?;
    let validation: Option<Table> = validation.map(|path| read(&alike, &path, None)).transpose()?;
    let named = |lists| columns(lists, Some(&table));
    let mut fit = fit
        .targets(named(&supervised.target).into_iter().chain(label))
        .inputs(named(&common.inputs))
        .ignore(named(&common.ignore))
        .categorical(named(&iterative.categorical))
        .test(test.as_ref());
    if let Some(validation) = &validation {
        fit = fit.validation(validation);
    }

    let bar = console::progress_bar(common.quiet);
    let interrupt = console::catch_interrupt();
    let show = |progress: Progress| {
        if !bar.is_hidden() && progress.done.is_multiple_of(progress.planned / 500 + 1) {
            bar.set_length(progress.planned as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(format!(
                "error {:.4}",
                progress.epoch.validation.unwrap_or(progress.epoch.error)
            ));
        }
    };
    let fitted = fit.cancel(interrupt).progress(&show).fit(&table);
    bar.finish_and_clear();
    report(&fitted?, outputs, common, interrupt.load(Ordering::Relaxed))
}

/// The files that a run fills, checked before the work.
struct Outputs {
    model: Option<OutputFile>,
    /// None for a trace that goes to standard output.
    trace: Option<OutputFile>,
}

impl Outputs {
    fn create(
        common: &Common,
        trace: Option<&Path>,
        validation: Option<&Path>,
    ) -> Result<Self, Failure> {
        let others = [&common.target_file, &common.test, &common.test_target_file];
        let inputs = || {
            let others = others.into_iter().flatten().map(PathBuf::as_path);
            others.chain(validation).chain([common.data.as_path()])
        };
        let model_path = common.output.as_deref();
        // Going on from a model may replace it, since that is what was asked.
        let model = model_path.map(|path| console::output(path, inputs())).transpose()?;
        if common.json && trace == Some(Path::new("-")) {
            return Err(Failure::Usage(
                "--json and --trace - cannot both write to standard output".into(),
            ));
        }
        let Some(trace) = trace.filter(|path| *path != Path::new("-")) else {
            return Ok(Self { model, trace: None });
        };
        if model_path
            .is_some_and(|model| std::path::absolute(model).ok() == std::path::absolute(trace).ok())
        {
            return Err(Failure::Usage("the model and the trace need different files".into()));
        }
        let trace =
            console::output(trace, inputs().chain(common.from.as_deref()).chain(model_path))?;
        Ok(Self { model, trace: Some(trace) })
    }
}

/// Writes the model, the trace, the notes and the report.
fn report(
    fitted: &Fitted,
    outputs: Outputs,
    common: &Common,
    is_interrupted: bool,
) -> Result<(), Failure> {
    let prints_trace = fitted.trace.is_some() && outputs.trace.is_none();
    // The files come first, so that a closed pipe cannot cost them.
    let saved = outputs.model.map(|file| save(&fitted.model, file, is_interrupted)).transpose()?;
    console::notes(&fitted.report.notes, common.quiet);
    if let Some(trace) = &fitted.trace {
        write_trace(trace, outputs.trace)?;
    }
    let fate = saved.map_or("Nothing was saved; -o MODEL saves the model.".into(), |path| {
        format!("Saved {}", printable(&path.to_string_lossy()))
    });
    if common.json {
        console::result(fitted.report.to_json())?;
    }
    if common.json || common.quiet || prints_trace {
        console::notes([fate], common.quiet && !is_interrupted);
    } else {
        console::result(format_args!("{}\n{fate}", fitted.report))?;
    }
    if is_interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}

/// An interrupted run never replaces a file, but takes a free name beside it.
fn save(model: &Model, mut file: OutputFile, is_interrupted: bool) -> Result<PathBuf, Failure> {
    let asked = file.path().to_owned();
    if is_interrupted && asked.is_file() {
        let names = (1..).map(|number| {
            asked.with_extension(if number == 1 {
                "interrupted.nn".into()
            } else {
                format!("interrupted{number}.nn")
            })
        });
        file =
            OutputFile::create(names.into_iter().find(|path| !path.exists()).unwrap_or_default())?;
    }
    let path = file.path().to_owned();
    model.save_to(file)?;
    Ok(path)
}

fn write_trace(trace: &Trace, file: Option<OutputFile>) -> Result<(), Failure> {
    let Some(mut file) = file else { return Ok(trace.write_csv(io::stdout().lock())?) };
    trace.write_csv(&mut file)?;
    Ok(file.commit()?)
}
