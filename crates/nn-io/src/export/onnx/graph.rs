//! Building a graph, node by node. Each method returns the name of the value that it adds.

use super::proto::{self, Attribute, DataType, Node, Tensor, ValueInfo};
use crate::{Precision, export::unique::UniqueNames};

pub(super) const ML_DOMAIN: &str = "ai.onnx.ml";

#[derive(Default)]
pub(super) struct Graph {
    pub proto: proto::Graph,
    names: UniqueNames,
}

pub(super) fn float_type(precision: Precision) -> DataType {
    if precision == Precision::F32 { DataType::Float } else { DataType::Double }
}

impl Graph {
    pub fn input(&mut self, name: &str, element: DataType, columns: usize) -> String {
        let name = self.names.take(if name.is_empty() { "input" } else { name });
        self.proto.input.push(ValueInfo::rows(&name, element, Some(columns)));
        name
    }

    pub fn output(&mut self, name: &str, value: &str, element: DataType, columns: Option<usize>) {
        let name = self.named_node(name, "Identity", &[value], Vec::new());
        self.proto.output.push(ValueInfo::rows(&name, element, columns));
    }

    pub fn node(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.node_with(operator, inputs, Vec::new())
    }

    pub fn node_with(
        &mut self,
        operator: &str,
        inputs: &[&str],
        attributes: Vec<Attribute>,
    ) -> String {
        self.named_node(operator, operator, inputs, attributes)
    }

    fn named_node(
        &mut self,
        name: &str,
        operator: &str,
        inputs: &[&str],
        attribute: Vec<Attribute>,
    ) -> String {
        let name = self.names.take(name);
        self.proto.node.push(Node {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![name.clone()],
            op_type: operator.into(),
            attribute,
            domain: if operator == "LabelEncoder" { ML_DOMAIN } else { "" }.into(),
        });
        name
    }

    pub fn cast(&mut self, value: &str, to: DataType) -> String {
        self.node_with("Cast", &[value], vec![Attribute::int("to", to as i64)])
    }

    /// The values side by side.
    pub fn concat(&mut self, values: &[String]) -> String {
        if let [only] = values {
            return only.clone();
        }
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        self.node_with("Concat", &values, vec![Attribute::int("axis", 1)])
    }

    fn tensor(&mut self, shape: &[usize], element: DataType, tensor: Tensor) -> String {
        let (name, dims) =
            (self.names.take("constant"), shape.iter().map(|&len| len as i64).collect());
        self.proto.initializer.push(Tensor {
            name: name.clone(),
            dims,
            data_type: element as i32,
            ..tensor
        });
        name
    }

    pub fn floats(
        &mut self,
        precision: Precision,
        shape: &[usize],
        values: impl IntoIterator<Item = f64>,
    ) -> String {
        let raw_data = match precision {
            Precision::F32 => {
                values.into_iter().flat_map(|value| (value as f32).to_le_bytes()).collect()
            }
            Precision::F64 => values.into_iter().flat_map(f64::to_le_bytes).collect(),
        };
        self.tensor(shape, float_type(precision), Tensor { raw_data, ..Tensor::default() })
    }

    pub fn ints(&mut self, values: &[i64]) -> String {
        let raw_data = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.tensor(&[values.len()], DataType::Int64, Tensor { raw_data, ..Tensor::default() })
    }

    pub fn strings(&mut self, values: &[String]) -> String {
        self.tensor(
            &[values.len()],
            DataType::String,
            Tensor { string_data: values.to_vec(), ..Tensor::default() },
        )
    }

    pub fn reshape(&mut self, value: &str, shape: &[i64]) -> String {
        let shape = self.ints(shape);
        self.node("Reshape", &[value, &shape])
    }
}
