// Builds the page's elements. Text from tests and sources only ever becomes text nodes.

const STAGES = ["build", "prepare", "reproduce", "locate", "generate", "rank", "screen", "confirm"];
const LISTED_TESTS = 5;
const LISTED_LOCATIONS = 10;

const EXPLANATIONS = {
  green: "The tests pass, so there was nothing to repair.",
  flaky: "The test passes on some runs and fails on others, so no patch could be trusted.",
  not_reproduced: "The test did not fail when aprd ran it.",
  build_failed: "The build did not get through its tests.",
  superseded: "This repair was stopped before its end.",
};

const ORIGINS = {
  history: "This project's history",
  seen: "An edit of yours",
  applied: "A patch that you applied",
  added: "A source that you added",
  starter: "A common slip",
};

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) {
    node.className = className;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function button(id, label, action, className) {
  const node = element("button", className, label);
  node.id = id;
  node.addEventListener("click", () => action(node));
  return node;
}

const words = (name) => name.replaceAll("_", " ");
const badge = (name) => element("span", `badge ${name}`, words(name));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const time = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const shortName = (test) => test.replace(/^[^#]*\./, "");
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

function subject({ failing_tests: tests }) {
  if (tests.length === 0) {
    return "Test run";
  }
  return shortName(tests[0]) + (tests.length > 1 ? ` and ${tests.length - 1} more` : "");
}

function section(title, items, wrap = (children) => children) {
  return items.length === 0 ? null : element("section", "", element("h3", "", title), wrap(items));
}

export function daemonLine({ daemon, model }) {
  const device = daemon.device?.toUpperCase() ?? "no device";
  const text = `${model.name}${model.fetched ? "" : " (not fetched yet)"} on ${device}: ${daemon.device_reason}`;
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

export function projectList({ projects, repairs }, chosen) {
  return projects.map((project) => {
    const failing = project.failing_tests;
    const facts = [
      project.last_run_at_ms || failing.length ? count(failing.length, "failing test") : "no run yet",
      project.watched && "watched",
    ];
    const links = repairs.filter((repair) => repair.project === project.root).map((repair) => link(repair, chosen));
    return element(
      "section",
      "",
      element("h2", "", fileName(project.root)),
      element("p", "faint", project.root),
      element("p", "faint", facts.filter(Boolean).join(", ")),
      failing.slice(0, LISTED_TESTS).map((test) => element("p", "failing", shortName(test))),
      links,
    );
  });
}

function link(repair, chosen) {
  const heading = element("span", "row", element("b", "", repair.id), badge(repair.outcome));
  const node = element("a", "", heading, subject(repair));
  node.id = `link-${repair.id}`;
  node.href = `#${repair.id}`;
  node.ariaCurrent = repair === chosen ? "page" : null;
  return node;
}

export function repairDetail(repair, applied, act) {
  const { stats, snapshot, patches } = repair;
  const facts = [
    repair.id,
    repair.task,
    `${snapshot.branch ?? "detached"} at ${snapshot.head.slice(0, 8)}`,
    time(repair.started_at_ms),
    stats.candidates > 0 && `${count(stats.candidates, "candidate")}, ${stats.executed} run`,
  ];
  const failure = ({ test, message }) =>
    element("div", "failure", element("code", "", test), message && element("pre", "", message));
  const aside = ({ test, reason }) => element("p", "", element("code", "", test), ` (${words(reason)})`);
  const warning = "These branches hold your uncommitted work, which “git push --all” would publish.";
  const cards = patches.map((patch, rank) => patchCard(patch, rank === 0, applied.includes(patch.id), act));
  return [
    element("h2", "row", subject(repair), badge(repair.outcome)),
    element("p", "faint", facts.filter(Boolean).join(" · ")),
    repair.outcome === "running" && stages(repair.stage),
    EXPLANATIONS[repair.outcome] && element("p", "", EXPLANATIONS[repair.outcome]),
    section("Failing", repair.failures.map(failure)),
    section("Patches", cards, (all) => [snapshot.dirty && element("p", "warning", warning), ...all]),
    section("Suspicious lines", repair.locations.slice(0, LISTED_LOCATIONS).map(locationRow), locationTable),
    section("Set aside", repair.set_aside.map(aside)),
    section("Notes", repair.notes.map((note) => element("p", "note", note))),
  ].filter(Boolean);
}

function stages(current) {
  if (!current) {
    return element("p", "", "Waiting for its turn.");
  }
  return element("ol", "stages", STAGES.map((stage) => element("li", stage === current ? "current" : "", stage)));
}

function patchCard(patch, isBest, isApplied, act) {
  const { id, evidence, branch } = patch;
  const tests =
    patch.status === "confirmed"
      ? `The real build passes ${count(evidence.build_passed, "test")}.`
      : "The covering tests pass. The real build has not run it yet.";
  const copy = async (node) => {
    await navigator.clipboard.writeText(branch);
    node.textContent = "Copied";
  };
  const reached = count(evidence.passing_reached, "passing test");
  const effect =
    evidence.passing_changed === null
      ? `It keeps the ${reached} reaching it green.`
      : `It changes the course of ${evidence.passing_changed} of ${reached} reaching it.`;
  const facts = [
    ["Branch", [element("code", "", branch), " ", button(`copy-${id}`, "Copy", copy, "small")]],
    ["Tests", tests],
    ["Effect", effect],
    ["Like", evidence.past_fix ? pastFix(evidence.past_fix) : []],
    ["Seen", evidence.values.map(({ name, value }) => element("code", "value", `${name} = ${value}`))],
    ["Found", `After ${seconds(patch.found_after_ms)}, by the ${patch.generator} generator.`],
  ].filter(([, detail]) => detail.length > 0);
  const actions = [
    isApplied
      ? button(`toggle-${id}`, "Undo", () => act("undo", id))
      : button(`toggle-${id}`, "Apply", () => act("apply", id), isBest ? "primary" : ""),
    button(`dismiss-${id}`, "Dismiss", () => act("dismiss", id)),
  ];
  const title = element("h4", "", element("span", "faint", `${id} `), patch.summary);
  return element(
    "article",
    "",
    element("div", "row", title, badge(patch.status), isApplied && badge("applied"), element("span", "actions", actions)),
    element("p", "faint", `${patch.file}:${patch.line}`),
    diff(patch.diff),
    element("dl", "", facts.flatMap(([term, detail]) => [element("dt", "", term), element("dd", "", detail)])),
  );
}

function pastFix({ bug, fix, source, commit, title }) {
  const origin = [ORIGINS[source], commit?.slice(0, 10), title].filter(Boolean).join(" · ");
  return [origin, diff(`-${bug}\n${fix && `+${fix}`}`)];
}

function diff(text) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const kinds = { "+": "added", "-": "removed", "@": "faint" };
  const hunks = lines.slice(Math.max(lines.findIndex((line) => line.startsWith("@@")), 0));
  return element("pre", "diff", hunks.map((line) => element("span", kinds[line[0]], `${line}\n`)));
}

function locationTable(rows) {
  const titles = ["Score", "Ochiai", "Line", "Source"].map((title) => element("th", "", title));
  return element("table", "", element("tr", "", titles), rows);
}

function locationRow({ file, line, score, ochiai, source }) {
  const place = element("td", "", `${fileName(file)}:${line}`);
  place.title = file;
  const code = element("td", `heat-${Math.min(Math.floor(ochiai * 4), 3)}`, element("code", "", source));
  return element("tr", "", element("td", "", score.toFixed(2)), element("td", "", ochiai.toFixed(2)), place, code);
}
