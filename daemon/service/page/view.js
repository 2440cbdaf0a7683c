// The list of projects, and one repair.

import { shadedSource, sides } from "./code.js";
import { badge, button, count, element, fileName, section, shortName, time, words } from "./dom.js";
import { dismissedRow, guessCard, patchCard } from "./patch.js";

const STAGES = ["build", "prepare", "reproduce", "locate", "generate", "rank", "screen", "confirm"];
const LISTED_TESTS = 5;
const LISTED_FAILURES = 20;
const LISTED_LOCATIONS = 15;

const EXPLANATIONS = {
  no_patch: "There is no patch to trust. The lines below are where to look first.",
  outdated_test: "Your change looks deliberate, and the test expects what was right before it. Take the update only if its new values are right.",
  green: "The tests pass, so there was nothing to repair.",
  flaky: "The test passes on some runs and fails on others, so no patch could be trusted.",
  not_reproduced: "The test did not fail when aprd ran it.",
  build_failed: "The build did not get through its tests.",
  superseded: "This repair was stopped before its end.",
};

function subject({ failing_tests: tests }) {
  if (tests.length === 0) {
    return "Test run";
  }
  return shortName(tests[0]) + (tests.length > 1 ? ` and ${tests.length - 1} more` : "");
}

function state({ outcome, patches, dismissed }) {
  if (outcome !== "running" && patches.length > 0 && patches.every((patch) => patch.expired)) {
    return "tests_passed_since";
  }
  if (outcome !== "no_patch") {
    return outcome;
  }
  return patches.length > 0 ? "unconfirmed" : dismissed.length > 0 ? "dismissed" : outcome;
}

export function daemonLine({ daemon, model }) {
  const device = daemon.device ? ` on ${daemon.device.toUpperCase()}` : `: ${daemon.device_reason}`;
  const text = `${model.name}${model.fetched ? "" : " (not fetched yet)"}${device}`;
  return daemon.paused ? [badge("paused"), ` ${text}`] : [text];
}

export function welcome({ projects }) {
  const steps = ["In a Java project, run ", element("code", "", "aprd init"), " and then its tests. Or try "];
  return [
    element("h2", "", "No repair yet"),
    element("p", "", "A test that newly fails starts one, and it appears here."),
    ...(projects.length === 0 ? [element("p", "", steps, element("code", "", "aprd demo"), ".")] : []),
  ];
}

export function unknownRepair(id) {
  return [element("h2", "", `There is no repair ${id}`), element("p", "", "The list has those that aprd still keeps.")];
}

export function newerRepair(repair) {
  const node = element("a", "", `${repair.id} is newer: ${subject(repair)}`);
  node.href = `#${repair.id}`;
  return [node];
}

export function projectList({ projects, repairs }, chosen, act) {
  return projects.map((project) => {
    const failing = project.failing_tests;
    const facts = [
      project.last_run_on && `last run on another branch, ${project.last_run_on}`,
      !project.last_run_on && (project.last_run_at_ms || failing.length ? count(failing.length, "failing test") : "no run yet"),
      project.watched && "watched",
    ];
    const links = repairs.filter((repair) => repair.project === project.root).map((repair) => link(repair, chosen));
    return element(
      "section",
      "",
      element("h2", "", fileName(project.root)),
      element("p", "faint", project.root),
      element("p", "faint", facts.filter(Boolean).join(", ")),
      project.is_gone && element("p", "faint", "Its folder is gone. ", button(`forget-${project.root}`, "Forget", () => act("forget", { project: project.root }), "small")),
      failing.slice(0, LISTED_TESTS).map((test) => element("p", "failing", shortName(test))),
      links,
    );
  });
}

function link(repair, chosen) {
  const heading = element("span", "row", element("b", "", repair.id), badge(state(repair)), element("span", "faint", time(repair.started_at_ms)));
  const node = element("a", "", heading, subject(repair));
  node.id = `link-${repair.id}`;
  node.href = `#${repair.id}`;
  node.ariaCurrent = repair === chosen ? "page" : null;
  return node;
}

export function repairDetail(repair, applied, { act, sourceOf }) {
  const { stats, snapshot, patches } = repair;
  const facts = [
    repair.id,
    fileName(repair.project),
    repair.task,
    `${snapshot.branch ?? "detached"} at ${snapshot.head.slice(0, 8)}`,
    time(repair.started_at_ms),
    stats.executed > 0 && `${count(stats.executed, "edit")} tried`,
  ];
  const failure = ({ test, message, at, source }) =>
    element(
      "div",
      "failure",
      element("code", "", test),
      message && element("pre", "", message),
      at && element("p", "faint", `${fileName(at.file)}:${at.line} `, element("code", "", source)),
    );
  const aside = ({ test, reason }) => element("p", "", element("code", "", test), ` (${words(reason)})`);
  const file = (path) => element("p", "", element("code", "", path));
  const warning = "These branches hold your uncommitted work, which “git push --all” would publish.";
  const notes = section("Notes", repair.notes.map((note) => element("p", "note", note)));
  // One edit may break several groups of tests.
  const edits = new Map(repair.breaking_changes.map((change) => [JSON.stringify(change.parts), change]));
  const hasBranch = patches.some((patch) => patch.branch && !patch.expired);
  const cards = patches.map((patch, rank) => patchCard(patch, rank === 0, applied.includes(patch.id), act));
  return [
    element("h2", "row", subject(repair), badge(state(repair))),
    element("p", "faint", facts.filter(Boolean).join(" · ")),
    repair.outcome === "running" && stages(repair.stage),
    (repair.outcome !== "no_patch" || repair.locations.length > 0) && EXPLANATIONS[state(repair)] && element("p", "", EXPLANATIONS[repair.outcome]),
    patches.length === 0 && notes,
    section("Failing", repair.failures.slice(0, LISTED_FAILURES).map(failure)),
    section("Broken by this edit", [...edits.values()].map(breakingChange)),
    section("Patches", cards, (all) => [...all, snapshot.dirty && hasBranch && element("p", "warning", warning)]),
    section("Dismissed", repair.dismissed.map((patch) => dismissedRow(patch, act))),
    hasBranch && section("Uncommitted files that no branch holds", snapshot.left_out.map(file)),
    section("Which side is wrong?", repair.guesses.filter((guess) => guess.is_one_side).map(guessCard)),
    section("Suspicious lines", suspiciousCode(repair, sourceOf)),
    repair.guesses.length > 0 && guesses(repair),
    section("Set aside", repair.set_aside.map(aside)),
    patches.length > 0 && notes,
  ].filter(Boolean);
}

function guesses({ id, guesses: all }) {
  const summary = element("summary", "", `Guesses: ${count(all.length, "edit")} that the tests accept and aprd does not trust`);
  summary.id = `guesses-${id}`;
  const details = element("details", "", summary, all.map(guessCard));
  // The page is drawn anew at each change, which may come between a click and its toggle event.
  details.open = document.getElementById(summary.id)?.parentElement.open ?? false;
  return details;
}

function stages(current) {
  if (!current) {
    return element("p", "", "Waiting for its turn.");
  }
  const step = (stage, index) => element("li", stage === current ? "current" : index < STAGES.indexOf(current) ? "done" : "", words(stage));
  return element("ol", "stages", STAGES.map(step));
}

function breakingChange({ parts, deliberate, commit, first_difference: first }) {
  const part = ({ file, line, before, after }) => [element("p", "faint", `${file}:${line}`), sides(before, after)];
  const values = first && [first.was !== null && ["was ", element("code", "", first.was), ", "], "now ", element("code", "", first.value)];
  return element(
    "div",
    "",
    commit && element("p", "", `In commit ${commit.id.slice(0, 10)}, “${commit.subject}”, by ${commit.author}.`),
    parts.map(part),
    first && element("p", "", `The old and the new code first part at ${fileName(first.file)}:${first.line}: `, values),
    deliberate && element("p", "warning", `This looks deliberate: ${deliberate}`),
  );
}

function suspiciousCode({ id, locations }, sourceOf) {
  const best = locations.filter(({ source }) => /\w/.test(source)).slice(0, LISTED_LOCATIONS);
  const files = [...new Set(best.map(({ file }) => file))];
  return files.map((file) => shadedSource(file, sourceOf(id, file), best.filter((line) => line.file === file), best[0].score));
}
