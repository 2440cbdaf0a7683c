"""The rank that flacoco gives each case's true line, from the same tests."""

import csv
import re
import shutil
import subprocess
import time
from pathlib import Path

from cases import Case
from daemon import Record
from releases import MAIN, OPENS, Library
from results import Results
from shell import Failure, class_path, resolve, run, say

FLACOCO = "com.github.spoonlabs:flacoco:1.0.6"
LIMIT_SECONDS = 300
CLASSES = ("target/classes", "target/test-classes")


def rank_all(cases: list[Case], results: Results) -> None:
    for case in cases:
        if case.id not in results.by_id:
            results.put(record := _rank(case))
            say(str(record))


def _rank(case: Case) -> Record:
    library, false_failures = case.library, _false_failures(case)
    project = _compiled_release(case)
    (project / case.path).write_bytes(case.broken)
    javac = ("javac", "-nowarn", "-proc:none", "--release", "8", "-encoding", library.encoding)
    run(project, *javac, "-cp", class_path(CLASSES[0], library.dependencies), "-d", CLASSES[0], case.path)

    started = time.monotonic()
    finished = _flacoco(library, project, case.left_out + false_failures).returncode == 0
    record = {
        "id": case.id,
        "finished": finished,
        "seconds": round(time.monotonic() - started),
        "false_failures": len(false_failures),
    }
    if not finished:
        return record
    with (project / "ranks.csv").open() as ranks:
        lines = [(_source(name), int(line), float(score)) for name, line, score in csv.reader(ranks)]
    return record | {"rank": case.rank(lines)}


def _false_failures(case: Case) -> list[str]:
    """The tests that flacoco's runner fails on the release itself. They would spoil its ranking."""
    saved = case.library.work / "flacoco" / f"{case.library.name}.failures"
    if not saved.exists():
        project = _compiled_release(case)
        finished = _flacoco(case.library, project, case.left_out, "--testRunnerVerbose")
        lists = re.findall(r"failingTests=\[(.*?)], assumptionFailingTests=", finished.stdout, re.DOTALL)
        # With no failure it prints no list, and suspects no line.
        if finished.returncode or (not lists and (project / "ranks.csv").stat().st_size):
            raise Failure(f"flacoco cannot run the tests in {project}. Its output is in flacoco.log there.")
        saved.write_text("\n".join(sorted(set(re.findall(r"([\w.$]+#\w+)\(", " ".join(lists))))))
    return saved.read_text().split()


def _compiled_release(case: Case) -> Path:
    project = case.library.work / "flacoco" / case.library.name
    case.library.unpack(project, case.left_out)
    for folder in CLASSES:
        shutil.copytree(case.library.folder / folder, project / folder)
    return project


def _flacoco(
    library: Library, project: Path, ignored: list[str], *flags: str
) -> subprocess.CompletedProcess[str]:
    # flacoco brings other releases of some of the libraries, which must hide this one neither
    # from the tests nor from its own search for them.
    own = class_path(*(project / folder for folder in CLASSES), library.dependencies)
    tool = class_path(library.folder / CLASSES[0], resolve(library.work, FLACOCO))
    finished = run(
        project,
        *("timeout", str(LIMIT_SECONDS), "java", "-cp", tool),
        *("fr.spoonlabs.flacoco.cli.FlacocoMain", "--projectpath=.", "--format=CSV", "--output=ranks.csv"),
        *(f"--classpath={own}", f"--junitClasspath={library.dependencies}"),
        f"--testRunnerJVMArgs={' '.join(['-ea', *OPENS])}",
        *(f"--ignoredTests={name}" for name in ignored),
        *flags,
        check=False,
    )
    (project / "flacoco.log").write_text(finished.stdout + finished.stderr)
    return finished


def _source(class_name: str) -> str:
    return f"{MAIN}/{class_name.split('$')[0].replace('.', '/')}.java"
