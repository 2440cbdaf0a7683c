//! Prints how fast the model works: `cargo run --example speed [MODEL]`.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use anyhow::Result;
use aprd_api::Device;
use aprd_host::Cancel;
use aprd_models::{BeamLimits, LanguageModel, Prompt};

use support::conditions::{CODE, Conditions};

const PROMPT_TOKENS: usize = 250;
/// As predicate synthesis searches.
const BEAM: BeamLimits = BeamLimits { width: 24, max_tokens: 22, results: 40 };
const ROUNDS: usize = 15;

fn main() -> Result<()> {
    let name = std::env::args().nth(1);
    support::with_setup(name.as_deref(), Device::Auto, aprd_models::fetch)?;
    let started = Instant::now();
    let mut model = support::with_setup(name.as_deref(), Device::Auto, aprd_models::load)?;
    println!("loaded in {:.2} s: {:?}", started.elapsed().as_secs_f64(), model.device());
    let (model, cancel) = (model.as_mut(), Cancel::default());

    let texts = Conditions::sample(150, 1);
    let search = |model: &mut dyn LanguageModel, limits| {
        Prompt::new(model, CODE, PROMPT_TOKENS)?.beam_search(&Conditions, limits, &cancel).map(drop)
    };
    // The kinds of work take turns, so that a busy spell of the machine slows them alike.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        model.keep_only(&[]);
        rounds.push([
            // After this the prompt is cached, and costs nothing.
            rate(model, |model| Prompt::new(model, CODE, PROMPT_TOKENS).map(drop))?,
            rate(model, |model| search(model, BeamLimits { width: 1, ..BEAM }))?,
            rate(model, |model| search(model, BEAM))?,
            rate(model, |model| Prompt::new(model, CODE, PROMPT_TOKENS)?.score(&texts, &cancel).map(drop))?,
        ]);
    }
    for (index, title) in ["prompt", "one at a time", "beam of 24", "150 scores"].iter().enumerate() {
        let [_, median, _] = quartiles(rounds.iter().map(|rates| rates[index]));
        println!("{title:<14}{median:>6.0} tokens/s");
    }
    let [low, median, high] = quartiles(rounds.iter().map(|[_, single, beam, _]| beam / single));
    println!("The beam is {median:.1} times as fast as one at a time (quartiles {low:.1} and {high:.1}).");
    Ok(())
}

/// Tokens a second.
fn rate(
    model: &mut dyn LanguageModel,
    work: impl FnOnce(&mut dyn LanguageModel) -> Result<()>,
) -> Result<f64> {
    let (started, before) = (Instant::now(), model.tokens_run());
    work(model)?;
    Ok((model.tokens_run() - before) as f64 / started.elapsed().as_secs_f64())
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[quarter * values.len() / 4])
}
