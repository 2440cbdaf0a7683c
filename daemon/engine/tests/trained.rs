//! What the shipped adapter and encoder have learnt about Java, and the pairs that ship with them.

#[path = "../../../models/tests/support/setup.rs"]
mod setup;

use std::path::Path;
use std::process::Command;

use aprd_api::Device;
use aprd_engine::corpus::{pair_text, query_text, starter_set};
use aprd_engine::edit_model::{EditPrompt, Names};
use aprd_host::Cancel;
use aprd_models::retrieval::{Encoder, Vector};
use aprd_syntax::{Pair, Statements};
use setup::with_setup;

#[test]
fn the_adapter_fixes_a_slip_and_heeds_the_past_fix() {
    let (mut model, cancel) = (with_setup(None, Device::Cpu, aprd_models::load).unwrap(), Cancel::default());
    let code = Statements::of(
        "class A { int sum(int[] xs) { int sum = 0; for (int i = 0; i <= xs.length; i++) { sum += xs[i]; } } }",
    );
    let failure = "ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3";
    let [header, body] = [3, 4].map(|line| EditPrompt::about(&code, line).failing_with(Some(failure.into())));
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
fn the_encoder_puts_lines_nearer_to_fixes_of_their_kind_on_average() {
    let mut encoder = with_setup(None, Device::Cpu, Encoder::load).unwrap();
    let kinds = [
        ("while (cursor <= buffer.length) {", "if (index <= data.length) {", "if (index < data.length) {"),
        ("this.size = width;", "this.name = title;", "this.name = name;"),
        ("if (role == \"admin\") {", "if (kind == \"leaf\") {", "if (\"leaf\".equals(kind)) {"),
        ("return path.substring(slash);", "key = text.substring(colon);", "key = text.substring(colon + 1);"),
        ("return sum / count;", "double ratio = hits / total;", "double ratio = (double) hits / total;"),
    ];
    let pairs = kinds
        .map(|(_, bug, fix)| encoder.encode(&pair_text(&Pair { bug: bug.into(), fix: fix.into() })).unwrap());
    let lines = kinds.map(|(line, _, _)| encoder.encode(&query_text(line)).unwrap());
    let count = kinds.len() as f32;
    let own: f32 = lines.iter().zip(&pairs).map(|(line, pair)| pair.similarity(line)).sum();
    let all: f32 = lines.iter().flat_map(|line| pairs.iter().map(|pair| pair.similarity(line))).sum();
    let (alike, unlike) = (own / count, (all - own) / (count * (count - 1.0)));
    assert!(alike > unlike + 0.1, "{alike} and {unlike}");
    assert!(lines.iter().all(|line| (line.similarity(line) - 1.0).abs() < 0.05));
}

#[test]
fn the_starter_pairs_vectors_are_those_of_todays_pairs_and_projection() {
    let (mut encoder, pairs) = (with_setup(None, Device::Cpu, Encoder::load).unwrap(), starter_set());
    let stored = include_bytes!("../starter/vectors.bin").as_chunks::<{ Vector::SIZE }>().0;
    assert_eq!(stored.len(), pairs.len(), "starter/README.md says how to write them again");
    for (pair, stored) in pairs.iter().zip(stored).step_by(50) {
        let fresh = encoder.encode(&pair_text(&pair.past.pair)).unwrap();
        assert!(fresh.similarity(&Vector(stored.map(u8::cast_signed))) > 0.95, "{:?}", pair.past.pair);
    }
}

#[test]
fn each_starter_pairs_bug_fails_and_its_fix_passes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("starter");
    let files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let texts = files.filter(|file| file.extension() == Some("txt".as_ref()));
    let checked = Command::new("java").arg(folder.join("Check.java")).args(texts).output().unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));
}
