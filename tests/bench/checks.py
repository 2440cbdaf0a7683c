"""`aprd check` after a one-line edit, against the build tools on the same edit and the same tests."""

import json
import os
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import cases
import daemon
import guards
from daemon import Daemon, Record
from releases import Library, libraries
from report import table
from shell import Failure, commit_all, run, say

SEED = 2
# The first guard's edits only warm both sides up.
GUARDS = {"Gradle": 9, "Maven": 4}
WARM_UP_ROUNDS = {"Gradle": 3, "Maven": 1}


@dataclass
class Timing:
    """Of one edit, in seconds."""

    build: float
    same_tests: float
    affected: float
    affected_tests: int
    build_passed: bool


def compare(work: Path, binary: Path) -> None:
    library, rows = libraries(work)["lang"], []
    drawn = guards.draw(library, SEED, max(GUARDS.values()))
    for tool, count in GUARDS.items():
        timings = _measure(library, binary, tool, drawn[:count])
        ratios = [timing.build / timing.same_tests for timing in timings]
        rows.append(
            [
                *(tool, len(timings), sum(not timing.build_passed for timing in timings)),
                f"{statistics.median(timing.build for timing in timings):.2f}",
                f"{statistics.median(timing.same_tests for timing in timings):.2f}",
                f"{statistics.median(ratios):.1f}× ({min(ratios):.1f} to {max(ratios):.1f})",
                f"{statistics.median(timing.affected for timing in timings):.2f}",
                f"{statistics.median(timing.affected_tests for timing in timings):.0f}",
            ]
        )
    head = ["Tool", "Edits", "Failing", "Tool, s", "check --test, s", "Ratio", "Bare check, s", "Its tests"]
    print(table(head, rows))


def _measure(library: Library, binary: Path, tool: str, drawn: list[guards.Guard]) -> list[Timing]:
    project, left_out = library.work / "cases" / "check", cases.left_out(library.name)
    library.unpack(project, left_out)
    if tool == "Gradle":
        (project / "pom.xml").unlink()
        library.write_gradle_build(project, left_out)
    commit_all(project)
    gradle_home = {"GRADLE_USER_HOME": str(library.work / "gradle")}
    try:
        with daemon.started(binary, project, variables=gradle_home) as aprd:
            # The first builds, and the second runs every test class once in the workers.
            for _ in range(2):
                seconds, report = _check(aprd)
                say(f"{tool}: {report['verdict']}, {report['tests_run']} tests in {seconds:.1f} s")
            edits = [
                _time_edit(aprd, library, tool, guard, f"{comparison} {number + 1}")
                for number, guard in enumerate([drawn[0]] * WARM_UP_ROUNDS[tool] + drawn[1:])
                for comparison in ("!=", "==")
            ]
            return edits[2 * WARM_UP_ROUNDS[tool] :]
    finally:
        run(project, "gradle", "--stop", environment=os.environ | gradle_home)


def _time_edit(aprd: Daemon, library: Library, tool: str, guard: guards.Guard, comparison: str) -> Timing:
    """With `!=` the guard stays as good as it was, and with `==` it never fires."""
    file, tests = aprd.project / guard.path, guards.tests_named_after(library, guard.file)
    original = file.read_bytes()
    lines = original.splitlines(keepends=True)

    def edit(ending: str) -> None:
        edited = lines[guard.line - 1].replace(b"if (", f"if (System.nanoTime() {ending}) if (".encode(), 1)
        file.write_bytes(b"".join([*lines[: guard.line - 1], edited, *lines[guard.line :]]))

    edit(comparison)
    same_seconds, same = _check(aprd, *(f"--test={test}" for test in tests))
    build_seconds, build_passed = _build(aprd, tool, tests)
    # Another text with the same effect, so that the bare check reuses nothing.
    edit(comparison + "000")
    affected_seconds, affected = _check(aprd)
    file.write_bytes(original)
    _check(aprd)

    say(
        f"{tool} {guard.id}: {same['verdict']}, {same['tests_run']} tests in {same_seconds:.2f} s against "
        f"{build_seconds:.2f} s; bare, {affected['tests_run']} tests in {affected_seconds:.2f} s"
    )
    for report in (same, affected):
        if report["ran_build"] or (report["verdict"] == "passed") != build_passed:
            raise Failure(f"aprd and {tool} do not agree on {guard.id}: {json.dumps(report)[:2000]}")
    return Timing(build_seconds, same_seconds, affected_seconds, affected["tests_run"], build_passed)


def _check(aprd: Daemon, *flags: str) -> tuple[float, Record]:
    started = time.monotonic()
    finished = run(
        aprd.project, aprd.binary, "check", "--json", *flags, check=False, environment=aprd.environment
    )
    seconds, report = time.monotonic() - started, json.loads(finished.stdout)
    if "error" in report:
        raise Failure(f"aprd failed in {aprd.project}: {report['error']['cause']}")
    return seconds, report


def _build(aprd: Daemon, tool: str, tests: list[str]) -> tuple[float, bool]:
    command = {
        "Gradle": ["gradle", "--quiet", "--configuration-cache", "test", *(f"--tests={it}" for it in tests)],
        "Maven": ["mvn", "--batch-mode", "--quiet", "test", f"-Dtest={','.join(tests)}"],
    }[tool]
    started = time.monotonic()
    finished = run(aprd.project, *command, check=False, environment=aprd.environment)
    return time.monotonic() - started, finished.returncode == 0
