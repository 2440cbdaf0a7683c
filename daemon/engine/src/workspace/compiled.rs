//! A patch that is ready to run, or the reasons why it is not.

use std::sync::Arc;

use super::schemata::switch_position;
use crate::jvm::{CompiledClasses, RunRequest};

/// Compiled classes, with the positions of their switch that make one patch.
#[derive(Clone, Debug)]
pub(crate) struct CompiledPatch {
    pub classes: Arc<CompiledClasses>,
    /// Empty for classes that have no switch.
    positions: Vec<u32>,
}

/// An error of javac's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    /// Relative to the repository's root. It is empty if javac names no source.
    pub file: String,
    /// Zero if javac names none.
    pub line: u32,
    pub message: String,
}

#[derive(Clone)]
pub(crate) enum Compiled {
    Patch(CompiledPatch),
    Rejected(Vec<Diagnostic>),
    /// The deadline came first.
    Skipped,
}

impl Compiled {
    pub fn patch(self) -> Option<CompiledPatch> {
        match self {
            Self::Patch(patch) => Some(patch),
            Self::Rejected(_) | Self::Skipped => None,
        }
    }
}

impl CompiledPatch {
    /// A patch's own text, with no switch.
    pub fn plain(classes: CompiledClasses) -> Self {
        Self { classes: Arc::new(classes), positions: Vec::new() }
    }

    /// The variant with this index in mutant schemata.
    pub fn variant(classes: &Arc<CompiledClasses>, index: usize) -> Self {
        Self { classes: Arc::clone(classes), positions: vec![switch_position(index)] }
    }

    /// All of them switched on at once, if they were compiled together.
    pub fn together(all: &[Self]) -> Option<Self> {
        let classes = &all.first()?.classes;
        if all.iter().any(|one| one.classes.id != classes.id) {
            return None;
        }
        let positions = all.iter().flat_map(|one| one.positions.iter().copied()).collect();
        Some(Self { classes: Arc::clone(classes), positions })
    }

    pub fn is_own_text(&self) -> bool {
        self.positions.is_empty()
    }

    /// A request that selects no tests yet. A patch's own text gets them as their framework runs them.
    pub fn request(&self, new_class_loader: bool) -> RunRequest {
        RunRequest {
            patched: Some(Arc::clone(&self.classes)),
            variants: self.positions.clone(),
            new_class_loader,
            through_framework: self.is_own_text(),
            ..RunRequest::default()
        }
    }

    /// The same for the original code, through the same classes if they have a switch.
    pub fn unpatched_request(&self) -> RunRequest {
        let patched = if self.is_own_text() { None } else { Some(Arc::clone(&self.classes)) };
        RunRequest { patched, variants: Vec::new(), ..self.request(true) }
    }
}
