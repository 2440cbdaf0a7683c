use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use aprd_api::Repair;

use super::*;
use crate::fakes::{FakeOutlet, FakeValidator, candidate, failure_of, test};
use crate::validate::{Proposal, Selection};

const BUDGET: Duration = Duration::from_secs(60);
const TURN: Duration = Duration::from_secs(1);

/// What a generator does with one turn.
#[derive(Clone)]
enum Move {
    /// Proposes these, and offers those that pass.
    Try(Vec<Candidate>),
    /// Waits until this many seconds of the search have gone.
    WaitUntil(u64),
    /// Finds nothing in this turn and in all later ones.
    Toil,
}

/// A generator for the group whose failing tests have these names.
struct Script {
    tests: &'static str,
    name: &'static str,
    share: f32,
    moves: Vec<Move>,
}

fn script(tests: &'static str, name: &'static str, moves: Vec<Move>) -> Script {
    Script { tests, name, share: 1.0, moves }
}

fn finds(method: usize, value: &str, log_probability: f64) -> Move {
    Move::Try(vec![candidate(method, value, log_probability)])
}

/// Time passes only while a generator works or the scheduler rests.
struct World {
    scripts: Vec<Script>,
    start: Instant,
    elapsed: Cell<Duration>,
    /// The name of the generator that took each turn.
    turns: RefCell<Vec<&'static str>>,
    /// What the generators were told.
    heard: RefCell<Vec<String>>,
    has_a_build: bool,
    build_time: Option<Duration>,
}

struct Scripted<'a> {
    name: &'static str,
    moves: VecDeque<Move>,
    proposed: Vec<Candidate>,
    world: &'a World,
}

impl Generator for Scripted<'_> {
    fn has_site(&self) -> bool {
        true
    }

    fn propose(&mut self, _: Turn) -> Result<Step> {
        let World { elapsed, turns, .. } = self.world;
        let step = match self.moves.front().cloned() {
            None => return Ok(Step::Done),
            Some(Move::WaitUntil(seconds)) if elapsed.get().as_secs() < seconds => return Ok(Step::Waiting),
            Some(Move::WaitUntil(_)) => {
                self.moves.pop_front();
                Step::Offer(Vec::new())
            }
            Some(Move::Toil) => Step::Offer(Vec::new()),
            Some(Move::Try(candidates)) => {
                self.moves.pop_front();
                self.proposed = candidates;
                let proposal =
                    |candidate: &Candidate| Proposal::of(candidate.patch.clone(), Selection::Failing);
                Step::Propose(self.proposed.iter().map(proposal).collect())
            }
        };
        elapsed.set(elapsed.get() + TURN);
        turns.borrow_mut().push(self.name);
        Ok(step)
    }

    fn feedback(&mut self, verdicts: &[Verdict], _: Turn) -> Result<Step> {
        let mut passed = Vec::new();
        for (candidate, verdict) in self.proposed.drain(..).zip(verdicts) {
            self.world.heard.borrow_mut().push(format!("{}: {} {verdict}", self.name, candidate.summary));
            if verdict.passes() {
                passed.push(candidate);
            }
        }
        Ok(Step::Offer(passed))
    }

    fn refuted(&mut self, refutation: &Refutation, _: bool) {
        let Refutation { candidate, verdict, .. } = refutation;
        self.world.heard.borrow_mut().push(format!("{}: later, {} {verdict}", self.name, candidate.summary));
    }

    fn is_unfinished(&self) -> bool {
        self.name == "remote" && !self.moves.is_empty()
    }
}

impl<'a> Surroundings<'a> for &'a World {
    fn generators(&self, group: &Arc<FailureGroup>, _: bool) -> Vec<Share<'a>> {
        let tests: Vec<&str> = group.failing.iter().map(|test| test.baseline.name.method.as_str()).collect();
        let build = |script: &Script| -> Share<'a> {
            let moves = script.moves.iter().cloned().collect();
            (Box::new(Scripted { name: script.name, moves, proposed: Vec::new(), world: self }), script.share)
        };
        self.scripts.iter().filter(|script| script.tests == tests.join(" ")).map(build).collect()
    }

    fn subgroup(&self, test: &Arc<Test>) -> Result<FailureGroup> {
        Ok(FailureGroup { failing: vec![Arc::clone(test)], ..FailureGroup::default() })
    }

    fn now(&self) -> Instant {
        self.start + self.elapsed.get()
    }

    fn rest(&self, time: Duration) -> Result<()> {
        self.elapsed.set(self.elapsed.get() + time);
        Ok(())
    }
}

impl World {
    fn new(scripts: Vec<Script>) -> Self {
        let (turns, heard) = Default::default();
        Self {
            scripts,
            start: Instant::now(),
            elapsed: Cell::default(),
            turns,
            heard,
            has_a_build: false,
            build_time: None,
        }
    }

    fn search(&self, groups: &[&str]) -> FakeOutlet {
        self.search_with(groups, &Options::default(), FakeValidator::new(), |scheduler, outlet| {
            scheduler.await_unfinished(outlet).unwrap();
        })
    }

    /// `afterwards` gets the scheduler once the search has ended.
    fn search_with(
        &self,
        groups: &[&str],
        options: &Options,
        mut validator: FakeValidator,
        afterwards: impl FnOnce(&mut Scheduler<'_>, &mut FakeOutlet),
    ) -> FakeOutlet {
        let (change, progress) = (Change::default(), Progress::new(Repair::default(), &|_, _| {}));
        let mut scheduler = Scheduler::new(&self, &mut validator, &change, options, BUDGET, &progress)
            .with_build_time(self.build_time);
        for tests in groups {
            let failing = tests.split(' ').map(test).collect();
            scheduler.add_group(Arc::new(FailureGroup { failing, ..FailureGroup::default() }));
        }
        let mut outlet = FakeOutlet { has_a_build: self.has_a_build, ..FakeOutlet::default() };
        scheduler.search(&mut outlet).unwrap();
        afterwards(&mut scheduler, &mut outlet);
        outlet
    }

    fn turns_of(&self, name: &str) -> usize {
        self.turns.borrow().iter().filter(|turn| **turn == name).count()
    }
}

#[test]
fn generators_get_time_in_proportion_to_their_shares_until_the_budget_ends() {
    let world = World::new(vec![
        Script { share: 2.0, ..script("t", "large", vec![Move::Toil]) },
        script("t", "small", vec![Move::Toil]),
    ]);
    world.search(&["t"]);
    assert_eq!((world.turns_of("large"), world.turns_of("small")), (40, 20));
}

#[test]
fn a_group_leaves_its_unused_time_to_the_later_ones_and_takes_none_of_theirs() {
    let world = World::new(vec![
        script("a", "endless", vec![Move::Toil]),
        script("b", "brief", vec![finds(1, "bad", -1.0); 2]),
        script("c", "last", vec![Move::Toil]),
    ]);
    world.search(&["a", "b", "c"]);
    assert_eq!(["endless", "brief", "last"].map(|name| world.turns_of(name)), [20, 2, 38]);
}

#[test]
fn a_generator_hears_the_verdict_on_each_proposal_with_its_reason() {
    let both = Move::Try(vec![candidate(1, "bad", -1.0), candidate(2, "good", -1.0)]);
    let world = World::new(vec![script("t", "one", vec![both])]);
    assert_eq!(world.search(&["t"]).summaries(), ["good"]);
    assert_eq!(*world.heard.borrow(), ["one: bad fails T#t", "one: good passes 1 test"]);
}

#[test]
fn a_waiting_generator_holds_up_no_other_and_its_late_answer_counts() {
    let world = World::new(vec![
        script("t", "remote", vec![Move::WaitUntil(40), finds(1, "late", -1.0)]),
        script("t", "local", vec![finds(2, "bad", -1.0); 5]),
    ]);
    assert_eq!(world.search(&["t"]).summaries(), ["late"]);
    assert_eq!(*world.turns.borrow(), [&["local"; 5][..], &["remote"; 2]].concat());
    assert_eq!(world.elapsed.get().as_secs(), 42);
}

#[test]
fn an_answer_is_awaited_past_the_budget_but_not_beside_a_strong_patch() {
    let remote = || script("t", "remote", vec![Move::WaitUntil(1000), finds(2, "late", -1.0)]);
    let world = World::new(vec![remote(), script("t", "local", vec![Move::Toil])]);
    assert_eq!(world.search(&["t"]).summaries(), ["late"]);
    assert_eq!(world.turns_of("local") as u64, BUDGET.as_secs());

    let world = World::new(vec![remote(), script("t", "local", vec![finds(1, "strong", -1.0)])]);
    world.search(&["t"]);
    assert_eq!(world.elapsed.get(), TURN);
}

#[test]
fn a_strong_patch_ends_the_search_once_each_rival_has_had_a_chance() {
    let turns_beside = |log_probability| {
        let world = World::new(vec![
            script("t", "finder", vec![finds(1, "a", log_probability)]),
            script("t", "rival", vec![Move::Toil]),
        ]);
        world.search(&["t"]);
        world.turns_of("rival")
    };
    assert!((1..10).contains(&turns_beside(-1.0)));
    assert_eq!([-3.3, -4.0].map(turns_beside), [59; 2]);
}

#[test]
fn the_real_builds_pass_ends_the_search_beside_a_patch_that_is_probably_right_and_no_other() {
    let turns_beside = |log_probability| {
        let finder = script("t", "finder", vec![finds(1, "a", log_probability)]);
        let world =
            World { has_a_build: true, ..World::new(vec![finder, script("t", "rival", vec![Move::Toil])]) };
        world.search(&["t"]);
        world.turns_of("rival")
    };
    assert_eq!([-1.0, -3.3, -4.0].map(turns_beside), [0, 0, 59]);
}

#[test]
fn the_rivals_of_a_strong_patch_get_no_longer_than_the_build_takes() {
    let turns_beside = |log_probability| {
        let finder = script("t", "finder", vec![finds(1, "a", log_probability)]);
        let world = World {
            build_time: Some(2 * TURN),
            ..World::new(vec![finder, script("t", "rival", vec![Move::Toil])])
        };
        world.search(&["t"]);
        world.turns_of("rival")
    };
    assert_eq!([-1.0, -3.3].map(turns_beside), [2, 59]);
}

#[test]
fn first_stops_at_a_patch_and_never_at_a_guess() {
    let search_beside = |log_probability| {
        let world = World::new(vec![script("t", "one", vec![finds(1, "a", log_probability), Move::Toil])]);
        let options = Options { first: true, ..Options::default() };
        let outlet = world.search_with(&["t"], &options, FakeValidator::new(), |_, _| {});
        (outlet.shown.len(), world.elapsed.get().as_secs())
    };
    assert_eq!(search_beside(-4.0), (1, 1));
    assert_eq!(search_beside(-7.0), (0, BUDGET.as_secs()));
}

#[test]
fn the_search_knows_whether_it_ran_out_of_time_or_of_ideas() {
    for (moves, is_out_of_time) in [(vec![Move::Toil], true), (vec![finds(1, "bad", -1.0)], false)] {
        let world = World::new(vec![script("t", "one", moves)]);
        world.search_with(&["t"], &Options::default(), FakeValidator::new(), |scheduler, _| {
            assert_eq!(scheduler.ran_out_of_time(), is_out_of_time);
        });
    }
}

#[test]
fn two_faults_behind_one_group_are_offered_only_as_one_patch() {
    let offered = |second_fix| {
        let world = World::new(vec![
            script("a b", "whole", vec![Move::Toil]),
            script("a", "first", vec![finds(1, "a", -1.0)]),
            script("b", "second", vec![finds(2, second_fix, -1.0)]),
        ]);
        let validator = FakeValidator::with(|values, test| values.contains(&&test["T#".len()..]));
        world.search_with(&["a b"], &Options::default(), validator, |_, _| {}).history
    };
    assert_eq!(offered("b"), ["a, and b"]);
    assert_eq!(offered("wrong"), [""; 0]);
}

#[test]
fn one_edit_that_two_groups_need_in_two_places_is_offered_as_one_patch_first() {
    let world = World::new(vec![
        script("a", "first", vec![finds(1, "fix", -1.0)]),
        script("b", "second", vec![finds(2, "fix", -1.0)]),
    ]);
    assert_eq!(world.search(&["a", "b"]).summaries()[0], "fix, and the same in m2");
}

#[test]
fn a_rejection_by_the_build_reaches_every_generator_and_the_search_goes_on() {
    let moves =
        [vec![finds(1, "early", -1.0)], vec![finds(2, "bad", -1.0); 9], vec![finds(3, "right", -1.0)]];
    let world = World::new(vec![script("t", "finder", moves.concat()), script("t", "other", Vec::new())]);

    let outlet = world.search_with(&["t"], &Options::default(), FakeValidator::new(), |scheduler, outlet| {
        assert_eq!(outlet.summaries(), ["early"]);
        scheduler.reject(outlet.shown[0].0, failure_of("T#slow"), true, outlet).unwrap();
        assert!(outlet.shown.is_empty());
        scheduler.search(outlet).unwrap();
    });

    assert_eq!(outlet.summaries(), ["right"]);
    for name in ["finder", "other"] {
        assert!(world.heard.borrow().contains(&format!("{name}: later, early fails T#slow")));
    }
}
