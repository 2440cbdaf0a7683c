//! A patch that has passed some tests, with what is known of it. `rank` turns its features into a score.

use std::collections::BTreeMap;

use aprd_api::{Evidence, GeneratorName, Revert, Warning};

use crate::patch::{Patch, SuspiciousLine};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub generator: GeneratorName,
    pub patch: Patch,
    /// Never empty. The most suspicious comes first.
    pub locations: Vec<SuspiciousLine>,
    pub features: Features,
    /// Candidates with one key say the same thing, so only the best is offered.
    pub key: String,
    /// Candidates of one family are variations on one idea, so other ideas get room first.
    pub family: String,
    /// When a new condition makes a difference. Candidates that agree on it are no rivals.
    pub trigger: Option<String>,
    pub summary: String,
    pub evidence: Evidence,
    pub warnings: Vec<Warning>,
    pub revert: Option<Revert>,
}

/// One measured fact about a candidate. A fact that holds or does not has the value 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feature {
    /// The score of its first location.
    Suspiciousness,

    /// The log-probability of its edit: the model's, or a template's prior.
    LogProbability,
    Retrieved,
    /// The `regression` generator proposed it.
    MinimalRevert,
    /// How many tokens of the user's change such a revert takes out, up to a few.
    TokensReverted,
    /// How much better the code reads to the model with the edit, within bounds.
    Naturalness,
    /// How far it falls below the lower bound of `Naturalness`.
    Unnaturalness,

    /// How well the next line follows from a new condition, against the site's average.
    FitWithNextLine,
    /// The size of a predicate, with unusual names counting for more.
    PredicateCost,
    /// The words of a long predicate that quote the code at its site.
    QuotedWords,
    ConstantInTests,
    /// It compares a count with a limit by `==`, which fails on the first overshoot.
    EqualsALimit,
    MagicNumber,
    /// It returns a value that comes from a test's message.
    CopiesTheTest,
    GuardAtEndOfBlock,
    WrapsStatements,
    AddsClause,
    ReplacesCondition,

    /// The logarithm of one more than the passing tests that take another path with it.
    LogDivergingTests,
    /// The tests want a `NullPointerException`, and it gives one by stumbling over the null.
    AccidentalException,
    /// It only takes the user's change back, and that costs them no work.
    HarmlessRevert,
    TokensRestored,
    TokensLost,
    /// How many signs of overfitting it shows.
    OverfittingSigns,
    /// The tests also pass without the statement that it alters.
    MayOnlyDisable,
    /// How many other generators have arrived at it.
    Agreement,
    /// At how many more places it makes the same edit.
    Clones,
}

/// A feature that is absent has the value 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Features(BTreeMap<Feature, f64>);

impl Features {
    pub fn with(mut self, feature: Feature, value: impl Into<f64>) -> Self {
        self.set(feature, value);
        self
    }

    pub fn set(&mut self, feature: Feature, value: impl Into<f64>) {
        self.0.insert(feature, value.into());
    }

    pub fn get(&self, feature: Feature) -> f64 {
        self.0.get(&feature).copied().unwrap_or(0.0)
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.get(feature) != 0.0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Feature, f64)> {
        self.0.iter().map(|(feature, value)| (*feature, *value))
    }
}

impl Candidate {
    /// `features` are those of the edit, to which that of its location is added.
    pub fn new(
        generator: GeneratorName,
        patch: Patch,
        locations: Vec<SuspiciousLine>,
        features: Features,
        summary: String,
    ) -> Self {
        let first = &locations[0];
        Self {
            generator,
            features: features.with(Feature::Suspiciousness, first.score),
            key: patch.meaning(),
            family: format!("{} {}", first.file.path, first.line),
            trigger: None,
            patch,
            locations,
            summary,
            evidence: Evidence::default(),
            warnings: Vec::new(),
            revert: None,
        }
    }

    pub fn location(&self) -> &SuspiciousLine {
        &self.locations[0]
    }
}
