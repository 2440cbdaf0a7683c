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
    nodes_made: usize,
}

impl Builder {
    pub fn new(weights: &Path) -> Result<Self> {
        let graph = Graph { name: "decoder".into(), ..Graph::default() };
        Ok(Self { graph, weights: File::create(weights)?, weights_end: 0, nodes_made: 0 })
    }

    pub fn input(&mut self, name: &str, element: Element) -> String {
        self.graph.inputs.push(ValueInfo::new(name, element));
        name.into()
    }

    /// Renames the latest node's result and makes it an output of the graph.
    pub fn output_latest(&mut self, name: &str, element: Element) -> String {
        self.graph.nodes.last_mut().expect("an output follows its node").outputs[0] = name.into();
        self.graph.outputs.push(ValueInfo::new(name, element));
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
        self.nodes_made += 1;
        let outputs = std::array::from_fn(|index| format!("{operator}{}.{index}", self.nodes_made));
        self.graph.nodes.push(Node {
            inputs: inputs.iter().map(|&input| input.into()).collect(),
            outputs: outputs.to_vec(),
            operator: operator.into(),
            attributes: attributes.into(),
            domain: domain.into(),
        });
        outputs
    }

    /// The value that `change` makes where `condition` holds. Elsewhere it is `value`, and those nodes do not run.
    pub fn changed_if(
        &mut self,
        condition: &str,
        value: &str,
        change: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let changed = self.branch("then_branch", change);
        let kept = self.branch("else_branch", |graph| graph.node("Identity", &[value], &[]));
        self.node("If", &[condition], &[changed, kept])
    }

    fn branch(&mut self, name: &str, describe: impl FnOnce(&mut Self) -> String) -> Attribute {
        let first = self.graph.nodes.len();
        let result = describe(self);
        let (nodes, outputs) =
            (self.graph.nodes.split_off(first), vec![ValueInfo::new(&result, Element::F32)]);
        Attribute::graph(name, Graph { name: result, nodes, outputs, ..Graph::default() })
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
