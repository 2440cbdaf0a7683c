//! Real worktrees, with a build that answers from a script.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use aprd_api::{GeneratorName, PatchStatus, SetAside};
use aprd_host::Cancelled;

use super::*;

const SOURCE: &str = "Cart.java";
const UNPATCHED: &str = "unpatched";
const PATCHED: &str = "patched";

/// `"+a, -b, ~c, ?d"`: a passed, b failed, c was skipped and d was flaky. A lone `-` is the class's failure.
fn results(text: &str) -> Vec<TestResult> {
    let read = |entry: &str| {
        let outcome = match &entry[..1] {
            "+" => TestOutcome::Passed,
            "-" => TestOutcome::Failed,
            "~" => TestOutcome::Skipped,
            _ => TestOutcome::Flaky,
        };
        let (class, name) = entry[1..].split_once('#').unwrap_or(("T", &entry[1..]));
        TestResult { class: class.into(), name: name.into(), outcome, duration_ms: 1, message: None }
    };
    text.split(", ").filter(|entry| !entry.is_empty()).map(read).collect()
}

/// Each step is the code that the worktree must hold, and the results. A leading `!` is a crash, and
/// `; TEST deletes FILE` at the end is an attempt that the guard denied.
struct Script<'a>(&'a Case, Mutex<VecDeque<(&'static str, &'static str)>>);

impl Build for Script<'_> {
    fn worktree(&self, commit: &str, local_files: &LocalFiles) -> Result<Worktree> {
        Worktree::create(&self.0.repair.project, &self.0.scratch, commit, local_files)
    }

    fn test(&self, worktree: &Path, _: &[String], _: &Cancel) -> Result<BuildVerdict> {
        let (code, answer) = self.1.lock().unwrap().pop_front().expect("one build too many");
        assert_eq!(fs::read_to_string(worktree.join(SOURCE))?, code);
        let rest = answer.strip_prefix('!');
        let errors = rest.map_or("", |_| "cannot find symbol").to_owned();
        let (listed, denied) =
            rest.unwrap_or(answer).split_once("; ").unwrap_or((rest.unwrap_or(answer), ""));
        let attempts = denied.split_once(" deletes ").map(|(origin, target)| Attempt {
            verb: "delete".into(),
            target: target.into(),
            detail: String::new(),
            origin: origin.into(),
        });
        let attempts = attempts.into_iter().collect();
        Ok(BuildVerdict {
            results: results(listed),
            completed: rest.is_none(),
            errors,
            attempts,
            omissions: Vec::new(),
        })
    }
}

struct Case {
    _folder: tempfile::TempDir,
    scratch: PathBuf,
    repair: Repair,
    patch: OfferedPatch,
    /// The failing run was the user's own, and not one in a worktree.
    is_reported: bool,
    partial_baseline: Vec<TestResult>,
}

impl Case {
    fn new(target: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        for (file, text) in [(SOURCE, UNPATCHED), ("Near.java", "new Cart()"), ("Far.java", "")] {
            fs::write(root.join(file), text).unwrap();
        }
        for arguments in ["init", "add .", "-c user.name=T -c user.email=t@localhost commit -m start"] {
            let mut git = Command::new("git");
            git.args(arguments.split(' ')).current_dir(&root).env("GIT_CONFIG_GLOBAL", "/dev/null");
            assert!(git.output().unwrap().status.success());
        }
        let snapshot = aprd_git::snapshot(&root, &[], &Default::default()).unwrap();
        let fix =
            aprd_git::commit_fix(&root, &snapshot, &[(SOURCE.into(), Some(PATCHED.into()))], "Fix").unwrap();
        let patch = OfferedPatch {
            kind: None,
            probability: None,
            leaves_failing: Vec::new(),
            id: "r1.1".into(),
            generator: GeneratorName::Predicate,
            status: PatchStatus::Screened,
            branch: String::new(),
            commit: fix.commit,
            summary: String::new(),
            file: SOURCE.into(),
            line: 1,
            diff: fix.diff,
            found_after_ms: 0,
            confirmed_after_ms: None,
            fixes: vec![target.into()],
            also_at: Vec::new(),
            score: 0.0,
            confidence: Default::default(),
            revert: None,
            warnings: Vec::new(),
            expired: false,
            evidence: Default::default(),
        };
        let scratch = folder.path().join("scratch");
        Self {
            _folder: folder,
            scratch,
            repair: Repair {
                project: root,
                snapshot,
                failing_tests: vec![target.into()],
                ..Repair::default()
            },
            patch,
            is_reported: false,
            partial_baseline: Vec::new(),
        }
    }

    /// Confirms the patch `times` over, and checks that exactly the scripted builds ran.
    fn verdicts(
        &self,
        times: usize,
        baseline: Option<&str>,
        steps: &[(&'static str, &'static str)],
    ) -> Vec<String> {
        let script = Script(self, Mutex::new(steps.iter().copied().collect()));
        let (Repair { project, snapshot, .. }, local) = (&self.repair, LocalFiles::default());
        let worktree = (!self.is_reported)
            .then(|| Worktree::create(project, &self.scratch, &snapshot.commit, &local).unwrap());
        let (baseline, options) = (baseline.map(results), Options::default());
        let mut confirmer = Confirmer::new(&self.repair, worktree, baseline, &options, &local, &script)
            .with_partial_baseline(&self.partial_baseline);
        let verdicts =
            (0..times).map(|_| match confirmer.confirm(&self.patch, &Cancel::default()).unwrap() {
                Confirmation::Confirmed { passed, omissions } => {
                    format!("confirmed {} {}", passed.len(), omissions.join(" ")).trim_end().to_owned()
                }
                Confirmation::Rejected { reason, broken } => format!("rejected {}: {reason}", broken.len()),
                Confirmation::Unusable { reason, .. } => format!("unusable: {reason}"),
            });
        let verdicts = verdicts.collect();
        assert!(script.1.lock().unwrap().is_empty(), "a scripted build did not run: {verdicts:?}");
        drop(confirmer);
        assert!(!self.repair.project.join(".git/worktrees").exists());
        verdicts
    }

    #[track_caller]
    fn expect(&self, baseline: Option<&str>, steps: &[(&'static str, &'static str)], start: &str) {
        let verdict = self.verdicts(1, baseline, steps).remove(0);
        assert!(verdict.starts_with(start), "{verdict}");
    }
}

#[test]
fn a_run_that_agrees_with_the_baseline_needs_one_build_and_tolerates_old_failures() {
    Case::new("T#a").expect(Some("-a, +b, -c, ~d"), &[(PATCHED, "+a, +b, -c, ~d")], "confirmed 2");
}

#[test]
fn a_run_that_stopped_at_one_module_is_a_baseline_for_that_modules_classes() {
    let case = Case { partial_baseline: results("-a, ~b, +c[1], +c[2]"), ..Case::new("T#a") };
    case.expect(None, &[(PATCHED, "+a, ~b, +c[1], +c[2], +U#d")], "confirmed 4");
    let unpatched = (UNPATCHED, "-a, ~b, +c[1], +c[2], +U#d");
    for patched in ["+a, ~b, +c[1], +U#d", "+a, ~b, +c[1], +c[2], ~U#d"] {
        case.expect(None, &[(PATCHED, patched), unpatched], "rejected 1");
    }
}

#[test]
fn an_early_verdict_costs_no_second_build_and_counts_as_a_pass_only_if_it_is_one() {
    for (results_with_it, passes) in [("+a", true), ("-a", false)] {
        let (case, cancel, options) = (Case::new("T#a"), Cancel::default(), Options::default());
        let script = Script(&case, Mutex::new([(UNPATCHED, "-a"), (PATCHED, results_with_it)].into()));
        let (baseline, local) = (Some(results("-a")), LocalFiles::default());
        let mut confirmer = Confirmer::new(&case.repair, None, baseline, &options, &local, &script);

        assert!(confirmer.fail_unpatched(&case.patch.fixes, &cancel).unwrap());
        confirmer.confirm_early(&case.patch, &cancel).unwrap();

        assert_eq!(confirmer.passed_early().contains(&case.patch.commit), passes);
        let verdict = confirmer.confirm(&case.patch, &cancel).unwrap();
        assert_eq!(matches!(verdict, Confirmation::Confirmed { .. }), passes, "{verdict:?}");
    }
}

#[test]
fn without_a_baseline_only_an_all_green_run_of_plain_methods_spares_the_second_build() {
    let case = Case::new("T#a");
    case.expect(None, &[(PATCHED, "+a, +b")], "confirmed 2");
    case.expect(None, &[(PATCHED, "+a, -b"), (UNPATCHED, "-a, -b")], "confirmed 1");
    case.expect(
        None,
        &[(PATCHED, "+a, ~b"), (UNPATCHED, "-a, +b")],
        "rejected 1: In the real build, T#b is skipped",
    );
    let steps = [(PATCHED, "+a, +b[1]"), (UNPATCHED, "-a, +b[1], +b[2]")];
    case.expect(None, &steps, "rejected 1: In the real build, T#b[2] does not run");
}

#[test]
fn a_target_that_fails_is_skipped_is_absent_or_needs_a_retry_has_not_passed() {
    let (case, baseline) = (Case::new("T#a"), "-a, +b");
    case.expect(Some(baseline), &[(PATCHED, "-a, +b")], "rejected 1: In the real build, T#a still fails");
    for patched in ["~a, +b", "+b", "?a, +b"] {
        case.expect(
            Some(baseline),
            &[(PATCHED, patched), (UNPATCHED, baseline)],
            "rejected 1: In the real build, T#a",
        );
    }
    case.expect(None, &[(PATCHED, ""), (UNPATCHED, baseline)], "rejected 2");
}

#[test]
fn a_test_that_passed_may_not_fail_be_skipped_or_vanish_and_no_failure_may_be_new() {
    let (case, baseline) = (Case::new("T#a"), "-a, +b, ~c");
    for patched in ["+a, -b, ~c", "+a, ~b, ~c", "+a, ~c", "+a, +b, -c", "+a, +b, ~c, -"] {
        case.expect(Some(baseline), &[(PATCHED, patched), (UNPATCHED, baseline)], "rejected 1");
    }
}

#[test]
fn a_skip_that_the_baseline_does_not_know_is_looked_into() {
    let steps = [(PATCHED, "+a, ~U#b"), (UNPATCHED, "-a, +U#b")];
    Case::new("T#a").expect(Some("-a"), &steps, "rejected 1");
}

#[test]
fn a_crash_is_no_pass_even_when_every_report_is_green() {
    let steps = [(PATCHED, "!+a, +b"), (UNPATCHED, "-a, +b")];
    Case::new("T#a").expect(
        Some("-a, +b"),
        &steps,
        "rejected 0: The build does not finish with it: cannot find",
    );
}

#[test]
fn a_test_that_fails_in_any_worktree_is_not_blamed_on_the_patch_and_the_snapshot_is_built_once() {
    let steps = [(PATCHED, "+a, -b"), (UNPATCHED, "-a, -b"), (PATCHED, "+a, -b")];
    let verdict = "confirmed 1 T#b passed in your build, and in a worktree not even unpatched.";
    assert_eq!(Case::new("T#a").verdicts(2, Some("-a, +b"), &steps), [verdict; 2]);
}

#[test]
fn a_worktree_that_cannot_show_the_failure_is_unusable_and_is_not_tried_again() {
    let case = Case::new("T#a");
    for (patched, unpatched, why) in [
        ("!", "!", "cannot find symbol"),
        ("+a, -b", "+a, -b", "passes in a worktree"),
        ("+b", "+b", "does not run T#a"),
    ] {
        for verdict in case.verdicts(2, Some("-a, +b"), &[(PATCHED, patched), (UNPATCHED, unpatched)]) {
            assert!(verdict.starts_with("unusable") && verdict.contains(why), "{verdict}");
        }
    }
}

#[test]
fn tests_that_share_a_name_are_not_merged() {
    let case = Case::new("T#a");
    for (baseline, patched) in [("-a, +b, +b", "+a, +b"), ("-a, -b, +b", "+a, +b, -b"), ("+a, -a", "+a")] {
        case.expect(Some(baseline), &[(PATCHED, patched), (UNPATCHED, baseline)], "rejected 1");
    }
    case.expect(Some("+a, -a"), &[(PATCHED, "+a, -a")], "rejected 1");
    case.expect(Some("+a, -a, -b, +b"), &[(PATCHED, "+a, +a, -b, +b")], "confirmed 3");
}

#[test]
fn cases_are_recognised_when_hashes_paths_or_random_arguments_change_their_names() {
    let case = Case::new("T#[1] Cart@1b6d3586");
    let baseline =
        "-[1] Cart@1b6d3586, -[1] /tmp/junit1234567890123/in.txt, +[2] /home/me/app/x.txt, +[3] 17";
    let good = "+[3] 94, +[2] /scratch/x.txt, -[1] /tmp/junit9876543210987/in.txt, +[1] Cart@4554617c";
    case.expect(Some(baseline), &[(PATCHED, good)], "confirmed 3");
    let bad = "+[1] Cart@4554617c, +[1] /tmp/junit9876543210987/in.txt, -[2] /scratch/x.txt, +[3] 94";
    case.expect(Some(baseline), &[(PATCHED, bad), (UNPATCHED, baseline)], "rejected 1");
}

#[test]
fn another_case_does_not_stand_in_for_the_target() {
    let steps = [(PATCHED, "+[1] pear"), (UNPATCHED, "-[1] apple")];
    Case::new("T#[1] apple").expect(Some("-[1] apple"), &steps, "rejected 1");
}

#[test]
fn a_class_as_target_must_run_and_pass() {
    let (case, baseline) = (Case::new("T"), "-, +TU#x");
    case.expect(Some(baseline), &[(PATCHED, "+a, +T$Inner#b, +TU#x")], "confirmed 3");
    case.expect(Some(baseline), &[(PATCHED, "+a, ~b, +TU#x"), (UNPATCHED, baseline)], "confirmed 2");
    case.expect(Some(baseline), &[(PATCHED, baseline)], "rejected 1");
    for patched in ["+TU#x", "~a, +TU#x", "+a, -T$Inner#b, +TU#x"] {
        case.expect(Some(baseline), &[(PATCHED, patched), (UNPATCHED, baseline)], "rejected 1");
    }
    case.expect(Some("+a, -b, -"), &[(PATCHED, "+a, -b")], "confirmed 1");
}

#[test]
fn only_a_test_that_looks_flaky_gets_another_run_and_only_one() {
    let mut case = Case::new("T#a");
    let second_chance = [(PATCHED, "+a, -b"), (UNPATCHED, "-a, +b"), (PATCHED, "+a, +b")];
    case.expect(Some("-a, +b"), &second_chance[..2], "rejected 1");
    case.expect(Some("-a, ?b"), &second_chance, "confirmed 2");
    case.expect(
        Some("-a, ?b"),
        &[(PATCHED, "+a, -b"), (UNPATCHED, "-a, +b"), (PATCHED, "+a, -b")],
        "rejected 1",
    );
    case.expect(Some("-a, ?b, +c"), &[(PATCHED, "+a, -b, -c"), (UNPATCHED, "-a, +b, +c")], "rejected 2");
    case.repair.set_aside.push(SetAside { test: "T#b".into(), reason: SetAsideReason::Flaky });
    case.expect(None, &second_chance, "confirmed 2");
}

#[test]
fn a_given_worktree_is_reused_and_a_cancelled_build_is_no_verdict() {
    struct Interrupted(PathBuf);
    impl Build for Interrupted {
        fn worktree(&self, _: &str, _: &LocalFiles) -> Result<Worktree> {
            anyhow::bail!("it was given one")
        }

        fn test(&self, worktree: &Path, _: &[String], cancel: &Cancel) -> Result<BuildVerdict> {
            assert_eq!(worktree, self.0);
            cancel.cancel();
            Ok(BuildVerdict { results: results("-a"), completed: true, ..BuildVerdict::default() })
        }
    }
    let case = Case::new("T#a");
    let Repair { project, snapshot, .. } = &case.repair;
    let worktree = Worktree::create(project, &case.scratch, &snapshot.commit, &Default::default()).unwrap();
    let build = Interrupted(worktree.path().to_owned());
    let mut confirmer =
        Confirmer::new(&case.repair, Some(worktree), None, &Options::default(), &Default::default(), &build);
    assert!(confirmer.confirm(&case.patch, &Cancel::default()).unwrap_err().is::<Cancelled>());
}

#[test]
fn a_failure_in_the_users_build_must_show_on_the_snapshot_too() {
    let case = Case { is_reported: true, ..Case::new("T#a") };
    let steps = [(PATCHED, "+a, +b"), (UNPATCHED, "-a"), (PATCHED, "+a, +b")];
    assert_eq!(case.verdicts(2, Some("-a, +b"), &steps), ["confirmed 2"; 2]);
    let steps = [(PATCHED, "+a, +b"), (UNPATCHED, "+a"), (UNPATCHED, "+a, +b")];
    case.expect(Some("-a, +b"), &steps, "unusable: T#a passes in a worktree with no patch");
}

#[test]
fn an_effect_that_the_unpatched_code_does_not_try_rejects_a_green_build() {
    let (case, patched) = (Case::new("T#a"), (PATCHED, "+a; T#a deletes /srv/orders"));
    let reason = "rejected 0: In the real build it tried to delete /srv/orders";
    case.expect(Some("-a"), &[patched, (UNPATCHED, "-a")], reason);
    case.expect(Some("-a"), &[patched, (UNPATCHED, "-a; T#a deletes /srv/cache")], reason);
    case.expect(Some("-a"), &[patched, (UNPATCHED, "-a; T#a deletes /srv/orders")], "confirmed 1");
}

#[test]
fn a_test_that_the_guard_fails_is_named_and_bars_confirmation_if_it_may_run_the_patch() {
    let case = Case::new("T#a");
    let near = [
        (PATCHED, "+a, -Near#b; Near#b deletes /srv/x/y"),
        (UNPATCHED, "-a, -Near#b; Near#b deletes /srv/x/y"),
    ];
    let told = "unusable: Near#b tried to delete /srv/x/y, which aprd does not let patched code do. \
                To allow it, put `allow = [\"write /srv/x\"]`";
    case.expect(Some("-a, +Near#b"), &near, told);
    case.expect(None, &near, told);
    let far =
        [(PATCHED, "+a, -Far#b; Far#b deletes /srv/x/y"), (UNPATCHED, "-a, -Far#b; Far#b deletes /srv/x/y")];
    case.expect(Some("-a, +Far#b"), &far, "confirmed 1 Far#b tried to delete /srv/x/y");
}
