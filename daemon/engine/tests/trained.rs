//! What the shipped adapter and encoder have learnt about Java.

#[path = "../../../models/tests/support/setup.rs"]
mod setup;

use aprd_api::Device;
use aprd_engine::corpus::{pair_text, query_text};
use aprd_engine::edit_model::{EditPrompt, Names};
use aprd_host::Cancel;
use aprd_models::retrieval::Encoder;
use aprd_syntax::{Pair, Statements};
use setup::with_setup;

#[test]
fn the_adapter_fixes_a_slip_and_heeds_the_past_fix() {
    let (mut model, cancel) = (with_setup(None, Device::Cpu, aprd_models::load).unwrap(), Cancel::default());
    let code = Statements::of(
        "class A { int sum(int[] xs) { int sum = 0; for (int i = 0; i <= xs.length; i++) { sum += xs[i]; } } }",
    );
    let (header, body) = (EditPrompt::about(&code, 3), EditPrompt::about(&code, 4));
    let proposals = header.propose(model.as_mut(), None, &Names::used_in(&code.lines), 8, &cancel).unwrap();
    assert!(
        proposals.iter().take(8).any(|proposal| proposal.edit.spelled(&header.line) == " <= => <\n"),
        "{proposals:?}"
    );

    let past = Pair { bug: "total += ys[k];".into(), fix: "total += ys[k] % 97;".into() };
    let edits: Vec<_> =
        Pair { bug: body.line.clone(), fix: "sum += xs[i] % 97;".into() }.edit().into_iter().collect();
    let [without, with] =
        [None, Some(&past)].map(|past| body.score(model.as_mut(), past, &edits, &cancel).unwrap()[0]);
    assert!(with > without + 5.0, "{without} and {with}");
}

#[test]
fn the_encoder_puts_a_line_nearer_to_a_fix_of_its_kind() {
    let mut encoder = with_setup(None, Device::Cpu, Encoder::load).unwrap();
    let line = encoder.encode(&query_text("while (cursor <= buffer.length) {")).unwrap();
    let [alike, unlike] = [
        ("if (index <= data.length) {", "if (index < data.length) {"),
        ("this.name = title;", "this.name = name;"),
    ]
    .map(|(bug, fix)| {
        encoder.encode(&pair_text(&Pair { bug: bug.into(), fix: fix.into() })).unwrap().similarity(&line)
    });
    assert!(alike > unlike + 0.1 && (line.similarity(&line) - 1.0).abs() < 0.05, "{alike} and {unlike}");
}
