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

fn main() -> Result<()> {
    let name = std::env::args().nth(1);
    support::with_setup(name.as_deref(), Device::Auto, aprd_models::fetch)?;
    let started = Instant::now();
    let mut model = support::with_setup(name.as_deref(), Device::Auto, aprd_models::load)?;
    println!("loaded in {:.2} s: {:?}", started.elapsed().as_secs_f64(), model.device());
    let (model, cancel) = (model.as_mut(), Cancel::default());

    measure("prompt", model, |_| Ok(String::new()))?;
    for width in [1, 16, 48] {
        measure(&format!("beam of {width}"), model, |prompt| {
            let limits = BeamLimits { width, max_tokens: 20, results: 20 };
            let results = prompt.beam_search(&Conditions, limits, &cancel)?;
            let best = results.first().map_or("", |best| &best.text);
            Ok(format!("{} results, led by `{best}`", results.len()))
        })?;
    }
    let texts = Conditions::sample(150, 1);
    measure("150 scores", model, |prompt| {
        let scores = prompt.score(&texts, &cancel)?;
        Ok(format!("mean {:.2} nats", -scores.iter().sum::<f32>() / scores.len() as f32))
    })
}

/// After the first call, the prompt is cached and only `work` costs anything.
fn measure(
    title: &str,
    model: &mut dyn LanguageModel,
    work: impl FnOnce(&mut Prompt) -> Result<String>,
) -> Result<()> {
    let (started, before) = (Instant::now(), model.tokens_run());
    let remark = work(&mut Prompt::new(model, CODE, PROMPT_TOKENS)?)?;
    let (seconds, tokens) = (started.elapsed().as_secs_f64(), model.tokens_run() - before);
    println!(
        "{title:<12}{tokens:>5} tokens {seconds:>6.2} s {:>6.0} tokens/s  {remark}",
        tokens as f64 / seconds
    );
    Ok(())
}
