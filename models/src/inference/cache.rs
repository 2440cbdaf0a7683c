//! The keys and values of a tree of tokens.
//!
//! Positions are already turned into the keys, so the slots may be in any order.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::pass::HIDDEN;
use crate::graph::Shape;
use crate::{Input, NodeId};

/// Slot 0 is always there and always hidden, so that no kernel meets an empty tensor.
const BLANK: Slot =
    Slot { input: Input { node: NodeId::MAX, parent: None, token: 0 }, position: 0, parent: None };

#[derive(Clone, Copy)]
pub struct Slot {
    input: Input,
    pub position: usize,
    /// Always an earlier slot.
    parent: Option<usize>,
}

pub struct Cache {
    slots: Vec<Slot>,
    slot_of: HashMap<NodeId, usize>,
    /// Each holds `width` numbers for each slot.
    planes: Vec<Vec<f32>>,
    width: usize,
}

impl Cache {
    pub fn new(shape: &Shape) -> Self {
        let width = shape.groups * shape.head_size;
        Self {
            slots: vec![BLANK],
            slot_of: HashMap::new(),
            planes: vec![vec![0.0; width]; 2 * shape.layers],
            width,
        }
    }

    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    pub fn planes(&self) -> &[Vec<f32>] {
        &self.planes
    }

    pub fn get(&self, node: NodeId) -> Option<Input> {
        self.slot_of.get(&node).map(|&slot| self.slots[slot].input)
    }

    /// The slots that `inputs` will take, right after the cached ones.
    pub fn place(&self, inputs: &[Input]) -> Result<Vec<Slot>> {
        let mut placed = Vec::with_capacity(inputs.len());
        let mut fresh = HashMap::new();
        for &input in inputs {
            let find = |node| self.slot_of.get(&node).or(fresh.get(&node)).copied();
            ensure!(find(input.node).is_none(), "node {} has been run before", input.node);
            let parent = input.parent.map(|node| find(node).context("a token's parent has not been run"));
            let parent = parent.transpose()?;
            let position = parent.map_or(0, |parent| self.slot(parent, &placed).position + 1);
            fresh.insert(input.node, self.slots.len() + placed.len());
            placed.push(Slot { input, position, parent });
        }
        Ok(placed)
    }

    fn slot(&self, index: usize, placed: &[Slot]) -> Slot {
        index.checked_sub(self.slots.len()).map_or_else(|| self.slots[index], |fresh| placed[fresh])
    }

    /// For each placed token, `repeats` equal rows that show it only itself and its ancestors.
    pub fn mask(&self, placed: &[Slot], repeats: usize) -> Vec<f32> {
        let columns = self.slots.len() + placed.len();
        let mut mask = Vec::with_capacity(placed.len() * repeats * columns);
        let mut row = vec![HIDDEN; columns];
        for own in self.slots.len()..columns {
            row.fill(HIDDEN);
            for visible in std::iter::successors(Some(own), |&index| self.slot(index, placed).parent) {
                row[visible] = 0.0;
            }
            for _ in 0..repeats {
                mask.extend_from_slice(&row);
            }
        }
        mask
    }

    pub fn append(&mut self, placed: &[Slot], planes: &[&[f32]]) {
        self.slot_of.extend(placed.iter().map(|slot| slot.input.node).zip(self.slots.len()..));
        self.slots.extend(placed);
        for (plane, fresh) in self.planes.iter_mut().zip(planes) {
            plane.extend_from_slice(fresh);
        }
    }

    /// Closes the gaps, since every pass pays for every slot. The prompt comes first and stays put.
    pub fn keep_only(&mut self, nodes: &[NodeId]) {
        let mut kept = vec![false; self.slots.len()];
        for &slot in nodes.iter().filter_map(|node| self.slot_of.get(node)) {
            kept[slot] = true;
        }
        for (index, slot) in self.slots.iter().enumerate().rev() {
            if let Some(parent) = slot.parent {
                kept[parent] |= kept[index];
            }
        }

        let mut moved_to = vec![0; self.slots.len()];
        let mut length = 1;
        for index in 1..self.slots.len() {
            let slot = self.slots[index];
            if !kept[index] {
                self.slot_of.remove(&slot.input.node);
                continue;
            }
            moved_to[index] = length;
            if index != length {
                self.slots[length] = Slot { parent: slot.parent.map(|parent| moved_to[parent]), ..slot };
                self.slot_of.insert(slot.input.node, length);
                for plane in &mut self.planes {
                    plane.copy_within(index * self.width..(index + 1) * self.width, length * self.width);
                }
            }
            length += 1;
        }
        self.slots.truncate(length);
        for plane in &mut self.planes {
            plane.truncate(length * self.width);
        }
    }
}
