//! The inputs that best show a reader what a patch changes.

use std::collections::HashSet;

use aprd_api::Example;
use aprd_host::Redactor;
use aprd_syntax::simple_name;

use super::features::Trial;
use crate::jvm::Call;

const EXAMPLES: usize = 3;
const NO_EXCEPTION: &str = "no exception";
const LONG_EXAMPLE: usize = 140;
const LONG_VALUE: usize = 50;
/// How the worker ends a text that it has cut short.
pub(super) const CUT: &str = "...";

/// A failing test's own call comes first, then the shortest whose results differ from those shown.
pub(super) fn examples(
    trials: &[Trial<'_>],
    is_wanted: impl Fn(&Trial<'_>) -> bool,
    redactor: &Redactor,
) -> Vec<Example> {
    // The redactor would not know a secret once it is varied or cut short.
    let has_secret =
        |call: &Call| call.arguments.iter().chain([&call.result]).any(|text| redactor.occurs_in(text));
    let unvaried = trials.iter().filter(|trial| trial.input.variation.is_none());
    let secretive: HashSet<&str> = unvaried
        .filter(|trial| trial.input.unpatched.iter().chain(trial.patched).any(has_secret))
        .map(|trial| trial.observed.baseline.test.baseline.name.id.as_str())
        .collect();
    let mut all: Vec<_> = trials
        .iter()
        .filter(|trial| is_wanted(trial))
        .filter(|trial| !secretive.contains(trial.observed.baseline.test.baseline.name.id.as_str()))
        .filter_map(|trial| {
            let example = example(trial)?;
            Some(((trial.input.variation.is_some(), !trial.input.is_legal(), length(&example)), example))
        })
        .collect();
    all.sort_by_key(|(order, _)| *order);
    let (mut calls, mut results) = (HashSet::new(), HashSet::new());
    let is_new = |example: &Example| {
        // Beside the first, a long one takes more reading than it is worth.
        (calls.is_empty() || length(example) <= LONG_EXAMPLE)
            && calls.insert(example.call.clone())
            && results.insert((example.before.clone(), example.after.clone()))
    };
    all.into_iter().map(|(_, example)| example).filter(is_new).take(EXAMPLES).collect()
}

fn length(example: &Example) -> usize {
    example.call.len() + example.before.len() + example.after.len()
}

fn example(trial: &Trial<'_>) -> Option<Example> {
    let change = trial.first_change?;
    // What an assertion is given comes from the call before it.
    let shown = trial.input.unpatched[..=change.position].iter().rposition(|call| !call.checks)?;
    let mut call = written(&trial.input.unpatched[shown], None);
    if let Some(variation) = trial.input.variation {
        let varied = &trial.input.unpatched[0];
        let original = trial.observed.baseline.inputs[0].unpatched.get(variation.call)?;
        // Only a value that was seen whole is known to hold no secret.
        if [varied, original]
            .iter()
            .any(|call| call.arguments.get(variation.argument).is_none_or(|it| it.contains(CUT)))
        {
            return None;
        }
        let varied = written(varied, Some(variation.argument));
        call = if shown == 0 { varied } else { format!("{call} after {varied}") };
    }
    let (before, after) =
        where_they_differ(&outcome(change.unpatched), &outcome(change.patched), change.patched.checks)?;
    Some(Example { call, before, after })
}

/// Long arguments are left out, except the varied one.
fn written(call: &Call, varied: Option<usize>) -> String {
    let shown = |(at, text): (usize, &String)| {
        if Some(at) == varied || text.len() <= LONG_VALUE && !text.contains(CUT) {
            text.clone()
        } else {
            "…".to_owned()
        }
    };
    format!(
        "{}({})",
        call.method,
        call.arguments.iter().enumerate().map(shown).collect::<Vec<_>>().join(", ")
    )
}

/// Long values and the arguments of an assertion lose the parts that they share at either end. `None` if what is left was cut short.
fn where_they_differ(before: &str, after: &str, are_lists: bool) -> Option<(String, String)> {
    let [before, after] = [before, after].map(|text| text.split_inclusive(", ").collect::<Vec<_>>());
    let is_long = are_lists || [&before, &after].iter().any(|parts| parts.concat().len() > LONG_VALUE);
    let shortest = if is_long { before.len().min(after.len()) - 1 } else { 0 };
    let start = before.iter().zip(&after).take(shortest).take_while(|(one, other)| one == other).count();
    let from_the_end = before.iter().rev().zip(after.iter().rev()).take(shortest - start);
    let end = from_the_end.take_while(|(one, other)| one == other).count();
    let [before, after] = [before, after].map(|parts| {
        let (head, tail) = (if start > 0 { "…, " } else { "" }, if end > 0 { "…" } else { "" });
        format!("{head}{}{tail}", parts[start..parts.len() - end].concat())
    });
    // A long value is of no interest beside an exception.
    let is_thrown = |text: &str| text.ends_with("Exception") || text.ends_with("Error");
    let [before, after] = [(&before, &after), (&after, &before)].map(|(own, other)| {
        if own.len() > LONG_VALUE && is_thrown(other) { NO_EXCEPTION.to_owned() } else { own.clone() }
    });
    (before != after && !before.contains(CUT) && !after.contains(CUT)).then_some((before, after))
}

fn outcome(call: &Call) -> String {
    match call.result.as_str() {
        "aprd.runtime.Lines$Stopped" if call.threw => "an endless run".to_owned(),
        class if call.threw => simple_name(class).to_owned(),
        "" => NO_EXCEPTION.to_owned(),
        value => value.to_owned(),
    }
}
