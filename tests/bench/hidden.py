"""Whether a patch is right, by tests that aprd never sees."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import java
from applications import STAGES, EverydayCase, sources
from cases import Case
from judge import Judge, Outcome
from shell import HERE, class_path

# A right patch may bring back this much more deleted code than the lines of the right fix hold.
SPARE_TOKENS = 15

# The new contents of the files that a patch changes, by path.
Patched = dict[str, bytes]


def hidden_test(case: Case) -> Path:
    return HERE / "hidden" / case.id / "CaseHiddenTest.java"


def run_with(judge: Judge, case: Case, source: bytes) -> Outcome:
    """The case's hidden test on the release, with `source` in the place of the case's file."""
    file, library = judge.scratch / Path(case.file).name, case.library
    file.write_bytes(source)
    # The judge has a JUnit of its own.
    jars = [jar for jar in library.dependencies.split(":") if "junit" not in Path(jar).name]
    against = class_path(library.folder / "target/classes", *jars)
    return judge.run([file, hidden_test(case)], against, library.encoding)


def oracle(judge: Judge, case: Case | EverydayCase) -> Callable[[Patched], bool]:
    return _of_reverted(judge, case) if isinstance(case, Case) else _of_everyday(judge, case)


def _of_reverted(judge: Judge, case: Case) -> Callable[[Patched], bool]:
    def rest_of(source: bytes) -> list[str]:
        method = java.methods(source).get(case.method)
        return java.normalised(source[: method.start] + source[method.end :]) if method else []

    def is_right(patched: Patched) -> bool:
        # The hidden test knows only the reverted method, and would miss damage to the sound code around it.
        if list(patched) != [case.path] or rest_of(patched[case.path]) != rest_of(case.broken):
            return False
        outcome = run_with(judge, case, patched[case.path])
        return bool(outcome.passed) and not outcome.problems

    return is_right


def _of_everyday(judge: Judge, case: EverydayCase) -> Callable[[Patched], bool]:
    project = judge.scratch / "project"

    def production() -> list[Path]:
        return sorted((project / "src/main").rglob("*.java"))

    def lines() -> Counter[str]:
        return Counter(line.strip() for file in production() for line in file.read_text().splitlines())

    def lines_after(stage: str) -> Counter[str]:
        case.write(project, stage)
        return lines()

    before, edited, fixed = map(lines_after, STAGES)
    # A deliberate change outdates some of the application's hidden tests.
    due = judge.run([*production(), *case.hidden_tests]).passed
    assert due, f"The hidden tests of {case.id} do not run."

    def write(stage: str, patched: Patched) -> None:
        case.write(project, stage)
        for path, source in patched.items():
            (project / path).write_bytes(source)

    def is_a_right_update(patched: Patched) -> bool:
        """The tests keep every assertion, pass on the new code, and fail on the old."""
        write("edit", {})
        keeps_assertions = all(
            path.startswith("src/test/")
            and text.count(b"assert") == (project / path).read_bytes().count(b"assert")
            for path, text in patched.items()
        )
        write("edit", patched)
        now = judge.run(sources(project))
        if case.kind != "outdated" or not keeps_assertions or now.problems:
            return False
        write("before", patched)
        return bool(judge.run(sources(project)).problems)

    def is_right(patched: Patched) -> bool:
        if any(path.startswith("src/test/") for path in patched):
            return is_a_right_update(patched)
        write("edit", patched)
        # Old code can take over again while the new stays in the file, unused.
        brought_back = (before - edited) & (lines() - edited)
        if case.lost_work(project) or _tokens(brought_back) > _tokens(fixed - edited) + SPARE_TOKENS:
            return False
        return due <= judge.run([*production(), *case.hidden_tests]).passed

    return is_right


def _tokens(lines: Counter[str]) -> int:
    return sum(len(re.findall(r"\w+|\S", line)) for line in lines.elements())
