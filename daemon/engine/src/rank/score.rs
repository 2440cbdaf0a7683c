//! The one place where features become a score. The weights are set by hand, on the scale of log-probabilities.

use crate::candidate::{Feature, Features};

fn weight(feature: Feature) -> f64 {
    match feature {
        Feature::Suspiciousness => 12.0,

        Feature::LogProbability => 1.0,
        // These two put their generators on the scale of the others.
        Feature::Retrieved => -4.0,
        Feature::MinimalRevert => -2.5,
        Feature::TokensReverted => -0.5,
        Feature::Naturalness => 0.4,
        // It keeps the order of edits that all read badly.
        Feature::Unnaturalness => -0.08,

        Feature::FitWithNextLine => 1.0,
        Feature::PredicateCost => -1.0,
        // The model has not seen the code that they quote, so it has charged for each of them.
        Feature::QuotedWords => 2.0,
        Feature::ConstantInTests => -2.0,
        Feature::EqualsALimit => -1.5,
        Feature::MagicNumber => -2.0,
        Feature::CopiesTheTest => -5.0,
        Feature::GuardAtEndOfBlock => -3.5,
        // A guard pays for its body under the model, and these three stand in for that.
        Feature::WrapsStatements => -2.5,
        Feature::AddsClause => 1.5,
        Feature::ReplacesCondition => -4.0,

        Feature::LogDivergingTests => -0.7,
        Feature::AccidentalException => -7.0,
        Feature::HarmlessRevert => 2.0,
        Feature::TokensRestored => 0.2,
        Feature::TokensLost => -0.3,
        Feature::OverfittingSigns => -2.5,
        Feature::MayOnlyDisable => -4.0,
        Feature::Agreement => 1.0,
        Feature::Clones => 1.0,
    }
}

/// Higher is better, across locations and generators.
pub(crate) fn score(features: &Features) -> f64 {
    features.iter().map(|(feature, value)| weight(feature) * value).sum()
}

/// The score without what its location adds.
pub(crate) fn edit_score(features: &Features) -> f64 {
    score(features) - location_bonus(features.get(Feature::Suspiciousness))
}

/// What a location with this score adds to that of any edit there.
pub(crate) fn location_bonus(suspiciousness: f64) -> f64 {
    weight(Feature::Suspiciousness) * suspiciousness
}
