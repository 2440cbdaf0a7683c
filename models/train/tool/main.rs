//! The steps of `models/train/run` that share code with the product: `train STEP WORK [ARGUMENT...]`.

mod examples;
mod faults;
mod measure;
mod mine;
mod prompts;
#[path = "../../tests/support/setup.rs"]
mod setup;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mine", work] => mine::run(Path::new(work)),
        ["states", work] => prompts::write_states(Path::new(work)),
        ["vectors", file] => prompts::write_vectors(Path::new(file)),
        ["prompts", work] => prompts::write(Path::new(work)),
        ["tune", work] => measure::tune(Path::new(work)),
        ["retrieve", work] => measure::retrieve(Path::new(work)),
        ["score", work, ref model @ ..] => measure::score(Path::new(work), model.first().copied()),
        ["decode", work, ref model @ ..] => measure::decode(Path::new(work), model.first().copied()),
        _ => bail!(
            "Usage: train mine|states|prompts|tune|retrieve WORK, train vectors FILE, or train score|decode WORK [MODEL]"
        ),
    }
}
