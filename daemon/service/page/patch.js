// One patch: all that it takes to decide on it.

import { diff, sides } from "./code.js";
import { badge, button, count, element, fileName, seconds, shortName } from "./dom.js";

const ORIGINS = {
  history: "This project's history",
  seen: "An edit of yours",
  applied: "A patch that you applied",
  added: "A source that you added",
  starter: "A common slip",
};

const REVERTS = {
  partial: "It takes part of your change back, and keeps the rest.",
  whole: "It takes your change back, which was this slip and nothing else.",
};

export function patchCard(patch, isBest, isApplied, act) {
  const { id, evidence } = patch;
  const values = evidence.values.map(({ name, value }) => element("code", "value", `${name} = ${value}`));
  const facts = [
    ["Fixes", named(patch.fixes)],
    ["Still red", named(patch.leaves_failing)],
    ["Changes", examples(evidence)],
    ["Tests", testsRun(patch)],
    ["Effect", isUpdate(patch) ? "" : effect(evidence)],
    ["Revert", REVERTS[patch.revert] ?? ""],
    ["Seen", values],
    ["Like", evidence.past_fix ? pastFix(evidence.past_fix) : []],
    ["Branch", branch(patch)],
    ["Command", patch.expired ? "" : command(id, `aprd ${isApplied ? "undo" : "apply"} ${id}`)],
  ].filter(([, detail]) => detail.length > 0);
  const actions = [
    isApplied
      ? button(`toggle-${id}`, "Undo", () => act("undo", { id }))
      : button(`toggle-${id}`, "Apply", () => act("apply", { id }), isBest && !patch.expired && !isUpdate(patch) ? "primary" : ""),
    !isApplied && button(`dismiss-${id}`, "Dismiss", () => act("dismiss", { id })),
  ];
  const badges = [
    badge(patch.status),
    element("span", `badge ${patch.confidence}`, `${patch.confidence} confidence`),
    patch.probability !== null && element("span", "faint", chance(patch)),
    patch.revert && badge("revert"),
    isUpdate(patch) && badge("test_update"),
    patch.leaves_failing.length > 0 && element("span", "badge", `mends ${patch.fixes.length} of ${patch.fixes.length + patch.leaves_failing.length} tests`),
    isApplied && badge("applied"),
  ];
  const origin = `${patch.file}:${patch.line} · ${patch.generator} · after ${seconds(patch.found_after_ms)}`;
  return element(
    "article",
    "",
    element("h4", "", element("span", "faint", `${id} `), patch.summary),
    element("div", "row", badges, element("span", "actions", actions)),
    patch.warnings.map(({ text }) => element("p", "warning", `⚠ ${text}`)),
    diff(patch.diff),
    element("dl", "", facts.flatMap(([term, detail]) => [element("dt", "", term), element("dd", "", detail)])),
    element("p", "faint", origin),
  );
}

// Its button has the id of the one that dismissed it, and so keeps the focus.
export function dismissedRow({ id, summary }, act) {
  const restore = button(`dismiss-${id}`, "Take back", () => act("restore", { id }), "small");
  return element("p", "note", element("span", "faint", `${id} `), `${summary} `, restore);
}

// A guess has no branch, so there is nothing to do with it but read it.
export function guessCard(guess) {
  const changes = examples(guess.evidence);
  return element(
    "article",
    "",
    element("h4", "", guess.is_one_side && (isUpdate(guess) ? "If the test is outdated: " : "If the code is wrong: "), guess.summary),
    guess.probability !== null && element("p", "faint", chance(guess)),
    guess.warnings.map(({ text }) => element("p", "warning", `⚠ ${text}`)),
    diff(guess.diff),
    changes.length > 0 && element("dl", "", element("dt", "", "Changes"), element("dd", "", changes)),
  );
}

const isUpdate = ({ kind }) => kind === "test_update";
const named = (tests) => tests.slice(0, 3).map(shortName).join(", ") + (tests.length > 3 ? ", …" : "");
const chance = ({ probability }) => `${Math.min(Math.floor(100 * probability), 99)}% likely to be right`;

function examples(evidence) {
  const code = (text) => element("code", "", text);
  const row = (what, before, after) => element("div", "", code(what), ": was ", code(before), ", now ", code(after));
  return [
    ...evidence.examples.map(({ call, before, after }) => row(call, before, after)),
    ...evidence.updated_values.map((value) => row(`${fileName(value.file)}:${value.line}`, value.old, value.new)),
  ];
}

function branch({ branch: name, expired }) {
  if (expired) {
    return "Deleted, since its tests passed in a later run.";
  }
  return name ? [element("code", "", name)] : "Deleted.";
}

function testsRun({ status, evidence }) {
  return status === "confirmed"
    ? `The real build passes ${count(evidence.build_passed, "test")}.`
    : "It passed the tests that reach it. The real build has not run it yet.";
}

function effect({ passing_reached: reached, passing_not_run: notRun, classes_not_run: classes }) {
  const rest = notRun + classes > 0 ? " Some slow tests that may reach it are left to the real build." : "";
  if (reached > 0) {
    return `It keeps the ${count(reached, "passing test")} reaching it green.${rest}`;
  }
  return (notRun > 0 ? "No passing test that reaches it was run." : "No passing test is known to reach it.") + rest;
}

function command(id, text) {
  const copy = async (node) => {
    await navigator.clipboard.writeText(text);
    node.textContent = "Copied";
  };
  return [element("code", "", text), " ", button(`copy-${id}`, "Copy", copy, "small")];
}

function pastFix({ bug, fix, source, commit, title }) {
  return [[ORIGINS[source], commit?.slice(0, 10), title].filter(Boolean).join(" · "), sides(bug, fix)];
}
