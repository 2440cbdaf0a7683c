//! A patch that has passed some tests, with what is known of it. `rank` turns its features into a score.

use std::collections::BTreeMap;

use aprd_api::{Evidence, GeneratorName, Revert, Warning};
use serde::{Deserialize, Serialize};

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
    /// A rule says that no programmer would write it.
    pub is_nonsense: bool,
    pub revert: Option<Revert>,
    /// It throws the user's work away, so it is only evidence about other candidates.
    pub loses_work: bool,
}

/// One measured fact about a candidate. A fact that holds or does not has the value 1 or 0.
/// Their order counts, since it sorts them into the kinds that the methods below tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Feature {
    /// The score of its first location.
    Suspiciousness,

    /// The log-probability of its edit: the model's, or a template's prior.
    LogProbability,
    /// The model wrote it.
    Retrieved,
    /// It is a past fix, mapped to the site.
    Transferred,
    /// Between that fix's code and the site's.
    Nearness,
    /// Between that fix's failure and this one.
    FailureLikeness,
    /// How many words of that fix's title the failing test or the method has, up to two.
    SharedWords,
    /// It makes the edit of a fix from the project's own past.
    RepeatsAPastFix,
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

    /// The tests want a `NullPointerException`, and it gives one by stumbling over the null.
    AccidentalException,
    /// It only takes the user's change back, and that costs them no work.
    HarmlessRevert,
    TokensRestored,
    TokensLost,
    /// How many signs of overfitting it shows.
    OverfittingSigns,
    /// At how many more places it makes the same edit.
    Clones,
    /// The logarithm of one more than the passing tests that take another path with it.
    LogDivergingTests,
    /// The tests also pass without the statement that it alters.
    MayOnlyDisable,
    /// How many other generators have arrived at it.
    Agreement,

    /// In tokens.
    LogEditSize,
    OnlyInserts,
    /// It adds a `break` with no condition.
    EndsALoopEarly,
    /// The failure is about a null, and it adds a check for one.
    ChecksForNull,
    /// It reads a variable or calls a private method that nothing used.
    UsesAnUnusedName,
    /// It takes away the last use of one.
    LeavesANameUnused,
    /// It brings in a name with a word of the failing test's name, or of its method's name or comment.
    NamesTheTopic,
    FromTemplate,
    FromPredicate,
    /// The score of the most suspicious line, against which its own counts.
    TopSuspiciousness,
    /// Its size again, if it is a revert that takes code out. A large one puts old code in the place of new.
    LogRevertSize,
    FailureIsException,
    TestWantsException,
    LogFailingTests,
    /// It edits a line that the user has changed.
    InTheChange,
    /// The user has changed code that the tests run, and it edits other code.
    BesideTheChange,
    /// It edits a method that the change has added.
    InNewCode,
    /// It adds to old code beside a use of such a method or of a new variable, whose fault it may only hide.
    WorksAroundNewCode,
    /// It edits the line of the first value that the old code did not compute.
    AtTheFirstDifference,
    ShareOfChangeUndone,
    ChangeLooksDeliberate,
    /// The user has changed little, and most of it is the new value or call that broke the tests.
    ChangeIsASmallChoice,
    /// The user has changed code and tests, and the tests fail without the new code too.
    ChangeIsUnfinished,

    /// It updates the tests' expected values. Only such a patch has the next few.
    UpdatesTests,
    /// A test that came with the change fails without it.
    ChangeHasItsOwnTest,
    ChangeHasAComment,
    /// It only puts other literals or constants in the place of some.
    ChangeSwapsValues,
    /// It is an operator, a variable or a number that is off by one, or only takes code out.
    ChangeIsLikeATypo,
    ChangeCallsNewCode,
    LogTokensChanged,
    LogTokensRemoved,

    LogPassingReached,
    /// No result was seen to change, so nothing is known of its behaviour.
    Unobserved,
    LogInputsChanged,
    /// On a legal input it stumbles, as over a null or past an index, where the unpatched code returned.
    Crashes,
    /// This and the next shares are of the varied inputs, and are square roots.
    NewlyThrows,
    /// Of the failing tests' inputs. A special case for the test changes few.
    ChangesNeighbours,
    /// Of the passing tests' inputs, where there is no last green version to go by.
    ChangesOtherInputs,
    /// It changes a result that a passing test gets and does not check.
    ChangesPassingTests,
    ExceptionComesBack,
    /// The failure is an exception, and it changes results that were none.
    ChangesWhatNeverThrew,
    /// Lines that no input reaches any more.
    LogLinesDisabled,
    SameAsLastGreen,
    /// It changes a result on which the last green version and the unpatched code agree.
    DepartsFromLastGreen,
    /// On what share of the inputs. A rewrite may mean to differ on a few odd ones.
    DepartsWidely,
    /// Of the inputs whose results the user has changed.
    NeitherOldNorNew,
    StillDiffersFromLastGreen,
    /// A sound rival in the same method changes only some of what it does.
    ChangesMoreThanATwin,
    /// The logarithm of how many times larger it is than the smallest edit that behaves like it.
    LargerThanATwin,
    /// The methods in which its group has sound candidates.
    LogPlaces,
    /// The unlike candidates at its line that insert, or alter, as it does. Where any damage to a statement
    /// passes, there are many. This and the next count only those that are about as likely as it.
    LogCandidatesAtItsLine,
    LogCandidates,
}

impl Feature {
    /// It tells one edit from another before either has been observed.
    pub fn is_of_the_edit(self) -> bool {
        self <= Self::Agreement
    }

    /// It comes from checking the candidate's own text.
    pub fn is_observed(self) -> bool {
        self >= Self::LogPassingReached
    }

    /// It is the same whichever generator found the candidate, and no generator knows it.
    pub fn is_from_the_shortlist(self) -> bool {
        self.is_observed() || matches!(self, Self::LogDivergingTests | Self::MayOnlyDisable | Self::Agreement)
    }
}

/// A feature that is absent has the value 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Features(BTreeMap<Feature, f64>);

impl Features {
    pub fn with(mut self, feature: Feature, value: impl Into<f64>) -> Self {
        self.set(feature, value);
        self
    }

    pub fn set(&mut self, feature: Feature, value: impl Into<f64>) {
        self.0.insert(feature, value.into());
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    pub fn retain(&mut self, is_kept: impl Fn(Feature) -> bool) {
        self.0.retain(|feature, _| is_kept(*feature));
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
            is_nonsense: false,
            revert: None,
            loses_work: false,
        }
    }

    pub fn location(&self) -> &SuspiciousLine {
        &self.locations[0]
    }

    pub fn updates_tests(&self) -> bool {
        self.generator == GeneratorName::Outdated
    }
}
