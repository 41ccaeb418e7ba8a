//! A feedforward model as an ONNX graph, with its encoding inside.

mod graph;
mod proto;

use std::collections::{BTreeMap, HashSet};

use nn_core::Activation;
use nn_table::Gaps;
use prost::Message;

use graph::{Graph, ML_DOMAIN, float_type};
use proto::{Attribute, DataType, Entry, OperatorSet};

use super::{
    columns::Column,
    steps::{Place, Plan, Span, Step, UNKNOWN_ACTIVATION},
};
use crate::{Error, Family, Model, Precision};

const NOT_FEEDFORWARD: Error = Error::NotApplicable {
    what: "ONNX",
    needs: "an mlp, perceptron or hebb model; C and Rust cover the other families",
};

impl Model {
    /// The bytes of an ONNX file, for a feedforward or single-layer model.
    ///
    /// Without text among its inputs, it has one input of shape [rows, columns]; otherwise one of
    /// shape [rows, 1] for each column. Its first output is the prediction in the targets' units, or
    /// the probabilities of the classes, or else the label.
    pub fn to_onnx(&self) -> Result<Vec<u8>, Error> {
        if !matches!(self.family(), Family::Mlp | Family::Perceptron | Family::Hebb) {
            return Err(NOT_FEEDFORWARD);
        }
        let plan = Plan::of(self)?;
        let mut writer = Writer {
            model: self,
            plan: &plan,
            graph: Graph::default(),
            inputs: Vec::new(),
            values: BTreeMap::new(),
        };
        writer.declare_inputs();
        plan.steps.iter().try_for_each(|&step| writer.step(step))?;

        let graph = proto::Graph { name: self.family().name().into(), ..writer.graph.proto };
        let uses_ml = graph.node.iter().any(|node| node.domain == ML_DOMAIN);
        let sets = [("", 17)].into_iter().chain(uses_ml.then_some((ML_DOMAIN, 2)));
        let model = proto::Model {
            ir_version: 8,
            producer_name: "nn".into(),
            graph: Some(graph),
            opset_import: sets
                .map(|(domain, version)| OperatorSet { domain: domain.into(), version })
                .collect(),
            metadata_props: metadata(self),
        };
        Ok(model.encode_to_vec())
    }
}

/// The texts that mean a gap, unless they are labels. ONNX compares them exactly.
fn gap_spellings(model: &Model) -> impl Iterator<Item = String> {
    let gaps = &model.encoding().source.gaps;
    let either_case =
        Gaps::USUAL_IN_ANY_CASE.into_iter().flat_map(|gap| [gap.into(), gap.to_uppercase()]);
    let usual = Gaps::USUAL.map(String::from).into_iter().chain(either_case);
    usual.filter(|gap| gaps.contains(gap)).chain(gaps.added().iter().cloned())
}

/// What each column of the inputs and of the first output is.
fn metadata(model: &Model) -> Vec<Entry> {
    let encoding = model.encoding();
    let inputs = encoding.inputs.iter().map(|input| &input.name);
    let targets = encoding.targets.quantities().iter().map(|target| &target.name);
    let classes =
        encoding.targets.classes().into_iter().flat_map(|classes| classes.labels.labels());
    let lists: [(_, Vec<_>); 3] =
        [("input", inputs.collect()), ("target", targets.collect()), ("class", classes.collect())];
    let entries = lists.into_iter().flat_map(|(kind, names)| {
        names
            .into_iter()
            .enumerate()
            .map(move |(index, name)| Entry { key: format!("{kind}.{index}"), value: name.clone() })
    });
    entries.collect()
}

struct Writer<'a> {
    model: &'a Model,
    plan: &'a Plan,
    graph: Graph,
    /// One for all the columns, or one for each.
    inputs: Vec<String>,
    /// What the plan's arrays now hold, in parts: by array, and by where each part starts.
    values: BTreeMap<(usize, usize), String>,
}

impl Writer<'_> {
    fn declare_inputs(&mut self) {
        let (columns, float) = (&self.plan.inputs.list, float_type(self.plan.inputs.precision));
        if !columns.iter().any(Column::is_text) {
            return self.inputs.push(self.graph.input("inputs", float, columns.len()));
        }
        // All are declared before any node, so that no other value takes a column's name.
        for column in columns {
            let element = if column.is_text() { DataType::String } else { float };
            self.inputs.push(self.graph.input(&column.name, element, 1));
        }
        for (input, column) in
            self.inputs.iter_mut().zip(columns).filter(|(_, column)| column.is_text())
        {
            let labels =
                column.labels.iter().flatten().map(|(label, code)| (label.clone(), *code as f32));
            let mut seen = HashSet::new();
            let known = labels.chain(gap_spellings(self.model).map(|gap| (gap, f32::NAN)));
            let (keys, codes) = known.filter(|(key, _)| seen.insert(key.clone())).unzip();
            let attributes = vec![
                Attribute::strings("keys_strings", keys),
                Attribute::floats("values_floats", codes),
                Attribute::float("default_float", f32::INFINITY),
            ];
            let code = self.graph.node_with("LabelEncoder", &[input], attributes);
            *input = self.graph.cast(&code, float);
        }
    }

    fn read(&mut self, span: Span) -> String {
        let array = &self.plan.arrays[span.array];
        match array.place {
            Place::Constant => self.field(span, 0, 1),
            Place::Inputs if self.inputs.len() > 1 => self.graph.concat(&self.inputs[span.range()]),
            Place::Inputs if span.len == array.values.len() => self.inputs[0].clone(),
            Place::Inputs => {
                let [start, end, axis] =
                    [span.start, span.range().end, 1].map(|at| self.graph.ints(&[at as i64]));
                self.graph.node("Slice", &[&self.inputs[0], &start, &end, &axis])
            }
            _ => self.graph.concat(&self.parts(span)),
        }
    }

    /// One field of a constant array whose entries have so many.
    fn field(&mut self, span: Span, field: usize, fields: usize) -> String {
        let array = &self.plan.arrays[span.array];
        let precision = self.plan.precision(array.element).unwrap_or_default();
        self.graph.floats(
            precision,
            &[span.len / fields],
            array.values.iter().copied().skip(field).step_by(fields),
        )
    }

    fn real(&mut self, value: f64) -> String {
        self.graph.floats(self.plan.real, &[], [value])
    }

    fn convert(&mut self, value: String, from: Precision, to: Precision) -> String {
        if from == to { value } else { self.graph.cast(&value, float_type(to)) }
    }

    /// Replaces the parts that lie in `span`.
    fn write(&mut self, span: Span, value: String) {
        self.values
            .retain(|&(array, start), _| array != span.array || !span.range().contains(&start));
        self.values.insert((span.array, span.start), value);
    }

    fn parts(&self, span: Span) -> Vec<String> {
        let parts = self.values.range((span.array, span.start)..(span.array, span.range().end));
        parts.map(|(_, value)| value.clone()).collect()
    }

    fn add(&mut self, to: Span, value: String) {
        let sum = match self.parts(to).first() {
            Some(old) => self.graph.node("Add", &[&value, old]),
            None => value,
        };
        self.write(to, sum);
    }

    /// Where a value is NaN, or one of the `markers` that is none of `codes`.
    fn is_gap(&mut self, value: &str, markers: Span, codes: &[f64]) -> String {
        let markers = self.plan.arrays[markers.array].values.iter();
        markers.filter(|marker| !codes.contains(marker)).fold(
            self.graph.node("IsNaN", &[value]),
            |gap, &marker| {
                let marker = self.graph.floats(self.plan.inputs.precision, &[], [marker]);
                let equal = self.graph.node("Equal", &[value, &marker]);
                self.graph.node("Or", &[&gap, &equal])
            },
        )
    }

    fn step(&mut self, step: Step) -> Result<(), Error> {
        let (real, output) = (self.plan.real, self.plan.outputs.precision);
        match step {
            Step::Scale { to, from, scales, markers } => {
                let scaled = self.scale(from, scales, markers);
                self.write(to, scaled);
            }
            Step::Rescale { values, scales } => {
                let value = self.read(values);
                let value = self.with_fields(value, &["Sub", "Mul"], scales, 2);
                self.write(values, value);
            }
            Step::Logarithm { values } => {
                let value = self.logarithm(values);
                self.write(values, value);
            }
            Step::OneHot { to, from, codes, markers } => {
                let flags = self.one_hot(to.len, from, codes, markers);
                self.write(to, flags);
            }
            Step::Copy { to, from } => {
                let value = self.read(from);
                self.write(to, value);
            }
            Step::Add { to, from } => {
                let value = self.read(from);
                self.add(to, value);
            }
            Step::AddProduct { to, from, weights, blocks } => {
                let product = self.product(to.len, from, weights, blocks);
                self.add(to, product);
            }
            Step::Activate { values, activation } => {
                let net = self.read(values);
                let activated = self.activate(&net, activation)?;
                self.write(values, activated);
            }
            Step::Unscale { to, from, scales } => {
                let value = self.read(from);
                let value = self.convert(value, real, output);
                let [spread, centre] = [0, 1].map(|field| self.field(scales, field, 2));
                let value = self.graph.node("Mul", &[&value, &spread]);
                let value = self.graph.node("Add", &[&value, &centre]);
                self.graph.output("prediction", &value, float_type(output), Some(to.len));
            }
            Step::Probabilities { to, from } => {
                let mut value = self.read(from);
                if from.len == 1 {
                    let one = self.real(1.0);
                    let other = self.graph.node("Sub", &[&one, &value]);
                    value = self.graph.concat(&[other, value]);
                }
                self.graph.output("probabilities", &value, float_type(real), Some(to.len));
            }
            Step::Classify { from, cutoff, .. } => self.label(from, cutoff),
            // The label is given as text, so it needs no code.
            Step::LookUp { .. } => {}
            _ => return Err(NOT_FEEDFORWARD),
        }
        Ok(())
    }

    /// Applies each operator with its own field of `operands`, whose entries have so many `fields`.
    fn with_fields(
        &mut self,
        value: String,
        operators: &[&'static str],
        operands: Span,
        fields: usize,
    ) -> String {
        operators.iter().enumerate().fold(value, |value, (field, operator)| {
            let operand = self.field(operands, field, fields);
            self.graph.node(operator, &[&value, &operand])
        })
    }

    fn scale(&mut self, from: Span, scales: Span, markers: Span) -> String {
        let raw = self.read(from);
        let scaled = self.with_fields(raw.clone(), &["Sub", "Mul", "Add"], scales, 4);
        let (gap, fill) = (self.is_gap(&raw, markers, &[]), self.field(scales, 3, 4));
        let filled = self.graph.node("Where", &[&gap, &fill, &scaled]);
        self.convert(filled, self.plan.inputs.precision, self.plan.real)
    }

    fn logarithm(&mut self, values: Span) -> String {
        let (x, one) = (self.read(values), self.real(1.0));
        let [size, sign] = ["Abs", "Sign"].map(|operator| self.graph.node(operator, &[&x]));
        let size = self.graph.node("Add", &[&size, &one]);
        let logarithm = self.graph.node("Log", &[&size]);
        self.graph.node("Mul", &[&logarithm, &sign])
    }

    fn one_hot(&mut self, width: usize, from: Span, codes: Span, markers: Span) -> String {
        let (raw, mut flags) = (self.read(from), Vec::new());
        if codes.len > 0 {
            let codes = self.read(codes);
            flags.push(self.graph.node("Equal", &[&raw, &codes]));
        }
        if width > codes.len {
            flags.push(self.is_gap(&raw, markers, &self.plan.arrays[codes.array].values));
        }
        let parts: Vec<String> =
            flags.iter().map(|it| self.graph.cast(it, float_type(self.plan.real))).collect();
        self.graph.concat(&parts)
    }

    fn product(&mut self, units: usize, from: Span, weights: Span, blocks: usize) -> String {
        let (height, width, values) =
            (units / blocks, from.len / blocks, &self.plan.arrays[weights.array].values);
        // Each block, as inputs × units.
        let transposed = (0..weights.len).map(|at| {
            let (block, input, unit) = (at / (height * width), at / height % width, at % height);
            values[(block * height + unit) * width + input]
        });
        let shape = &[blocks, width, height][usize::from(blocks == 1)..];
        let (weights, rows) =
            (self.graph.floats(self.plan.real, shape, transposed), self.read(from));
        if blocks == 1 {
            return self.graph.node("MatMul", &[&rows, &weights]);
        }
        let swap = || vec![Attribute::ints("perm", vec![1, 0, 2])];
        let rows = self.graph.reshape(&rows, &[-1, blocks as i64, width as i64]);
        let by_block = self.graph.node_with("Transpose", &[&rows], swap());
        let products = self.graph.node("MatMul", &[&by_block, &weights]);
        let by_row = self.graph.node_with("Transpose", &[&products], swap());
        self.graph.reshape(&by_row, &[-1, units as i64])
    }

    fn times(&mut self, x: &str, factor: f64) -> String {
        if factor == 1.0 {
            return x.into();
        }
        let factor = self.real(factor);
        self.graph.node("Mul", &[x, &factor])
    }

    /// LeakyRelu and Softsign are spelled out, since runtimes have them only for `float`.
    fn activate(&mut self, x: &str, activation: Activation) -> Result<String, Error> {
        let (operator, inputs) = match activation {
            Activation::Linear { slope } => return Ok(self.times(x, slope)),
            Activation::Ramp { slope, low, high } => {
                ("Clip", vec![self.times(x, slope), self.real(low), self.real(high)])
            }
            Activation::Threshold { cutoff, low, high } => {
                let cutoff = self.real(cutoff);
                (
                    "Where",
                    vec![self.graph.node("Less", &[x, &cutoff]), self.real(low), self.real(high)],
                )
            }
            Activation::Sigmoid { gain } => ("Sigmoid", vec![self.times(x, gain)]),
            Activation::BipolarSigmoid { gain } => ("Tanh", vec![self.times(x, gain / 2.0)]),
            Activation::Tanh => ("Tanh", vec![x.into()]),
            Activation::Relu => ("Relu", vec![x.into()]),
            Activation::LeakyRelu { slope } => {
                let zero = self.real(0.0);
                (
                    "Where",
                    vec![self.graph.node("Less", &[x, &zero]), self.times(x, slope), x.into()],
                )
            }
            Activation::Softsign => {
                let (one, size) = (self.real(1.0), self.graph.node("Abs", &[x]));
                ("Div", vec![x.into(), self.graph.node("Add", &[&one, &size])])
            }
            Activation::Softmax => ("Softmax", vec![x.into()]),
            _ => return Err(UNKNOWN_ACTIVATION),
        };
        Ok(self.graph.node(operator, &inputs.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    fn label(&mut self, from: Span, cutoff: f64) {
        let values = self.read(from);
        let class = if from.len == 1 {
            let cutoff = self.real(cutoff);
            let above = self.graph.node("Greater", &[&values, &cutoff]);
            self.graph.cast(&above, DataType::Int64)
        } else {
            self.graph.node_with("ArgMax", &[&values], vec![Attribute::int("axis", 1)])
        };
        let class = self.graph.reshape(&class, &[-1]);
        let labels = self.plan.outputs.list[0].labels.iter().flatten();
        let labels =
            self.graph.strings(&labels.map(|(label, _)| label.clone()).collect::<Vec<_>>());
        let label = self.graph.node("Gather", &[&labels, &class]);
        self.graph.output("label", &label, DataType::String, None);
    }
}
