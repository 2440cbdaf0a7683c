//! What the model learns of a project.

use aprd_host::Cancel;
use aprd_models::{Adapted, Dialect, Input, LanguageModel, Passage, Prompt, Query};

use crate::fixtures::Tiny;

const OPENING: &str = "void add(Item item) {\n    if (";
const HABIT: &str = "items.size() >= capacity";

fn passages(count: usize) -> Vec<Passage> {
    let passage = |file| {
        let text = format!("// {file}\n{OPENING}{HABIT}) {{");
        Passage {
            file,
            conditions: text
                .find(HABIT)
                .map(|start| start..start + HABIT.len())
                .into_iter()
                .collect::<Vec<_>>(),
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
    let queries: Vec<_> = (0..704).map(|token| Query { input: 0, token }).collect();
    let answers = adapted.run(&[Input { node: 0, parent: None, token: 5 }], &queries).unwrap();
    assert!((answers.iter().map(|answer| answer.exp()).sum::<f32>() - 1.0).abs() < 1e-3);
}

#[test]
fn too_few_conditions_teach_nothing_and_cost_nothing() {
    let mut model = Tiny::new("qwen2").load();
    let (dialect, _) = Dialect::learn(model.as_mut(), &passages(30), &Cancel::default()).unwrap();
    assert_eq!((dialect, model.tokens_run()), (None, 0));
}
