//! What the model learns of a project, and what the shipped adapter and encoder have learnt.

use aprd_api::Device;
use aprd_host::Cancel;
use aprd_models::edits::{Code, Names, Pair, Question};
use aprd_models::retrieval::Encoder;
use aprd_models::{Adapted, Dialect, Input, LanguageModel, Passage, Prompt, Query};

use crate::fixtures::{Tiny, default_model};
use crate::support::with_setup;

const OPENING: &str = "void add(Item item) {\n    if (";
const HABIT: &str = "items.size() >= capacity";

fn passages(count: usize) -> Vec<Passage> {
    let passage = |file| {
        let text = format!("// {file}\n{OPENING}{HABIT}) {{");
        Passage {
            file,
            conditions: Vec::from_iter(text.find(HABIT).map(|start| start..start + HABIT.len())),
            text,
        }
    };
    (0..count).map(passage).collect()
}

#[test]
fn a_dialect_makes_a_projects_habit_likelier_and_probabilities_still_sum_to_one() {
    let (mut model, cancel) = (Tiny::new("qwen2").load(), Cancel::default());
    let (dialect, lesson) = Dialect::learn(model.as_mut(), &passages(100), &cancel).unwrap();
    assert!(lesson.kept && lesson.held_out_conditions == 20, "{lesson:?}");
    let (dialect, bytes) = dialect.map(|dialect| (dialect.clone(), dialect.to_bytes())).unwrap();
    assert_eq!(Dialect::from_bytes(&bytes).as_ref(), Some(&dialect));
    assert!((0..bytes.len() - 3).step_by(7).all(|cut| Dialect::from_bytes(&bytes[..cut]).is_none()));

    let score = |model: &mut dyn LanguageModel| {
        Prompt::new(model, OPENING, 100).unwrap().score(&[HABIT.into()], &cancel).unwrap()[0]
    };
    let plain = score(model.as_mut());
    let mut adapted = Adapted::new(model.as_mut(), &dialect);
    assert!(score(&mut adapted) > plain + 3.0);
    adapted.keep_only(&[]);
    let queries = Vec::from_iter((0..704).map(|token| Query { input: 0, token }));
    let answers = adapted.run(&[Input { node: 0, parent: None, token: 5 }], &queries).unwrap();
    assert!((answers.iter().map(|answer| answer.exp()).sum::<f32>() - 1.0).abs() < 1e-3);
}

#[test]
fn too_few_conditions_teach_nothing_and_cost_nothing() {
    let mut model = Tiny::new("qwen2").load();
    let (dialect, _) = Dialect::learn(model.as_mut(), &passages(30), &Cancel::default()).unwrap();
    assert_eq!((dialect, model.tokens_run()), (None, 0));
}

#[test]
fn the_adapter_mends_a_slip_and_heeds_the_past_fix() {
    let (mut model, cancel) = (default_model(), Cancel::default());
    let code = Code::of(
        "class A { int sum(int[] xs) { int sum = 0; for (int i = 0; i <= xs.length; i++) { sum += xs[i]; } } }",
    );
    let (header, body) = (Question::about(&code, 3), Question::about(&code, 4));
    let proposals = header.propose(model.as_mut(), None, &Names::used_in(&code.lines), 8, &cancel).unwrap();
    assert!(
        proposals.iter().take(8).any(|proposal| proposal.edit.spelled(&header.line) == " <= => <\n"),
        "{proposals:?}"
    );

    let past = Pair { bug: "total += ys[k];".into(), fix: "total += ys[k] % 97;".into() };
    let edits = Vec::from_iter(Pair { bug: body.line.clone(), fix: "sum += xs[i] % 97;".into() }.edit());
    let [without, with] =
        [None, Some(&past)].map(|past| body.score(model.as_mut(), past, &edits, &cancel).unwrap()[0]);
    assert!(with > without + 5.0, "{without} and {with}");
}

#[test]
fn the_encoder_puts_a_line_nearer_to_a_fix_of_its_kind() {
    let mut encoder = with_setup(None, Device::Cpu, Encoder::load).unwrap();
    let line = encoder.line("while (cursor <= buffer.length) {").unwrap();
    let [alike, unlike] = [
        ("if (index <= data.length) {", "if (index < data.length) {"),
        ("this.name = title;", "this.name = name;"),
    ]
    .map(|(bug, fix)| encoder.pair(&Pair { bug: bug.into(), fix: fix.into() }).unwrap().similarity(&line));
    assert!(alike > unlike + 0.1 && (line.similarity(&line) - 1.0).abs() < 0.05, "{alike} and {unlike}");
}
