//! Collects a graph's nodes, and streams its weights to a file that the runtime can map.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::Result;

use super::WEIGHTS_FILE;
use super::onnx::{Attribute, Element, Entry, Graph, Model, Node, OperatorSet, Tensor, ValueInfo};

const IR_VERSION: i64 = 9;
const OPERATOR_SETS: [(&str, i64); 2] = [("", 17), ("com.microsoft", 1)];
const PAGE_BYTES: u64 = 4096;

/// Values are known by their names, as in ONNX itself.
pub struct Builder {
    graph: Graph,
    weights: File,
    weights_end: u64,
}

impl Builder {
    pub fn new(weights: &Path) -> Result<Self> {
        let graph = Graph { name: "decoder".into(), ..Graph::default() };
        Ok(Self { graph, weights: File::create(weights)?, weights_end: 0 })
    }

    pub fn input(&mut self, name: &str, element: Element) -> String {
        self.graph.inputs.push(ValueInfo::new(name, element));
        name.into()
    }

    /// Renames the latest node's result and makes it an output of the graph.
    pub fn output_latest(&mut self, name: &str) -> String {
        self.graph.nodes.last_mut().expect("an output follows its node").outputs[0] = name.into();
        self.graph.outputs.push(ValueInfo::new(name, Element::F32));
        name.into()
    }

    /// `operator` may begin with its domain, as in `com.microsoft.QuickGelu`.
    pub fn node(&mut self, operator: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let [output] = self.node_with_outputs(operator, inputs, attributes);
        output
    }

    pub fn node_with_outputs<const N: usize>(
        &mut self,
        operator: &str,
        inputs: &[&str],
        attributes: &[Attribute],
    ) -> [String; N] {
        let (domain, operator) = operator.rsplit_once('.').unwrap_or(("", operator));
        let outputs = std::array::from_fn(|index| format!("{operator}{}.{index}", self.graph.nodes.len()));
        self.graph.nodes.push(Node {
            inputs: inputs.iter().map(|&input| input.into()).collect(),
            outputs: outputs.to_vec(),
            operator: operator.into(),
            attributes: attributes.into(),
            domain: domain.into(),
        });
        outputs
    }

    /// A constant list.
    pub fn integers(&mut self, values: &[i64]) -> String {
        let name = format!("{values:?}");
        if !self.graph.initializers.iter().any(|tensor| tensor.name == name) {
            self.graph.initializers.push(Tensor {
                name: name.clone(),
                dimensions: vec![values.len() as i64],
                element: Element::I64 as i32,
                integers: values.into(),
                ..Tensor::default()
            });
        }
        name
    }

    pub fn reshape(&mut self, value: &str, shape: &[i64]) -> String {
        let shape = self.integers(shape);
        self.node("Reshape", &[value, &shape], &[])
    }

    pub fn floats(&mut self, name: &str, dimensions: &[usize], values: &[f32]) -> Result<String> {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.weight(name, Element::F32, dimensions, &bytes)
    }

    pub fn weight(
        &mut self,
        name: &str,
        element: Element,
        dimensions: &[usize],
        bytes: &[u8],
    ) -> Result<String> {
        let offset = self.weights_end.next_multiple_of(PAGE_BYTES);
        self.weights.write_all_at(bytes, offset)?;
        self.weights_end = offset + bytes.len() as u64;
        let place = [
            ("location", WEIGHTS_FILE.into()),
            ("offset", offset.to_string()),
            ("length", bytes.len().to_string()),
        ];
        self.graph.initializers.push(Tensor {
            name: name.into(),
            dimensions: dimensions.iter().map(|&size| size as i64).collect(),
            element: element as i32,
            external_data: place.map(|(key, value)| Entry { key: key.into(), value }).into(),
            is_external: true,
            ..Tensor::default()
        });
        Ok(name.into())
    }

    pub fn finish(self) -> Result<Model> {
        self.weights.sync_all()?;
        let operator_sets =
            OPERATOR_SETS.map(|(domain, version)| OperatorSet { domain: domain.into(), version });
        Ok(Model { ir_version: IR_VERSION, graph: self.graph, operator_sets: operator_sets.into() })
    }
}
