//! What the model learns of a project.

use aprd_host::Cancel;
use aprd_models::{Adapted, Input, LanguageModel, ProjectAdapter, Prompt, Query, TrainingSnippet};

use crate::fixtures::Tiny;

const OPENING: &str = "void add(Item item) {\n    if (";
const HABIT: &str = "items.size() >= capacity";

fn snippets(count: usize) -> Vec<TrainingSnippet> {
    let snippet = |file| {
        let text = format!("// {file}\n{OPENING}{HABIT}) {{");
        TrainingSnippet {
            file,
            conditions: text
                .find(HABIT)
                .map(|start| start..start + HABIT.len())
                .into_iter()
                .collect::<Vec<_>>(),
            text,
        }
    };
    (0..count).map(snippet).collect()
}

#[test]
fn a_dialect_makes_a_projects_habit_likelier_and_probabilities_still_sum_to_one() {
    let (mut model, cancel) = (Tiny::new("qwen2").load(), Cancel::default());
    let (adapter, training) = ProjectAdapter::learn(model.as_mut(), &snippets(100), &cancel).unwrap();
    assert!(training.kept && training.held_out_conditions == 20, "{training:?}");
    let (adapter, bytes) = adapter.map(|adapter| (adapter.clone(), adapter.to_bytes())).unwrap();
    assert_eq!(ProjectAdapter::from_bytes(&bytes).as_ref(), Some(&adapter));
    assert!((0..bytes.len() - 3).step_by(7).all(|cut| ProjectAdapter::from_bytes(&bytes[..cut]).is_none()));

    let score = |model: &mut dyn LanguageModel| {
        Prompt::new(model, OPENING, 100).unwrap().score(&[HABIT.into()], &cancel).unwrap()[0]
    };
    let plain = score(model.as_mut());
    let mut adapted = Adapted::new(model.as_mut(), &adapter);
    assert!(score(&mut adapted) > plain + 3.0);
    adapted.keep_only(&[]);
    let queries: Vec<_> = (0..704).map(|token| Query { input: 0, token }).collect();
    let answers = adapted.run(&[Input { node: 0, parent: None, token: 5 }], &queries).unwrap();
    assert!((answers.iter().map(|answer| answer.exp()).sum::<f32>() - 1.0).abs() < 1e-3);
}

#[test]
fn too_few_conditions_teach_nothing_and_cost_nothing() {
    let mut model = Tiny::new("qwen2").load();
    let (adapter, _) = ProjectAdapter::learn(model.as_mut(), &snippets(30), &Cancel::default()).unwrap();
    assert_eq!((adapter, model.tokens_run()), (None, 0));
}
