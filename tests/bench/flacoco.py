"""The rank that flacoco gives each case's true line, from the same tests."""

import csv
import shutil
import time

from cases import Case
from daemon import Record
from releases import MAIN, OPENS
from results import Results
from shell import class_path, resolve, run, say

FLACOCO = "com.github.spoonlabs:flacoco:1.0.6"
LIMIT_SECONDS = 300


def rank_all(cases: list[Case], results: Results) -> None:
    for case in cases:
        if case.id not in results.by_id:
            results.put(record := _rank(case))
            say(str(record))


def _rank(case: Case) -> Record:
    library = case.library
    project = library.work / "cases" / f"{case.id}-flacoco"
    library.unpack(project, case.left_out)
    (project / case.path).write_bytes(case.broken)
    for folder in ("target/classes", "target/test-classes"):
        shutil.copytree(library.folder / folder, project / folder)
    javac = ("javac", "-nowarn", "-proc:none", "--release", "8", "-encoding", library.encoding)
    run(
        project,
        *javac,
        "-cp",
        class_path("target/classes", library.dependencies),
        "-d",
        "target/classes",
        case.path,
    )

    started = time.monotonic()
    finished = run(
        project,
        *("timeout", str(LIMIT_SECONDS), "java", "-cp", resolve(library.work, FLACOCO)),
        *("fr.spoonlabs.flacoco.cli.FlacocoMain", "--projectpath=.", "--format=CSV", "--output=ranks.csv"),
        *(f"--classpath={library.dependencies}", f"--junitClasspath={library.dependencies}"),
        f"--testRunnerJVMArgs={' '.join(['-ea', *OPENS])}",
        *(f"--ignoredTests={name}" for name in case.left_out),
        check=False,
    )
    record = {
        "id": case.id,
        "finished": finished.returncode == 0,
        "seconds": round(time.monotonic() - started),
    }
    (project / "flacoco.log").write_text(finished.stdout + finished.stderr)
    if finished.returncode:
        return record
    with (project / "ranks.csv").open() as ranks:
        lines = [(_source(name), int(line), float(score)) for name, line, score in csv.reader(ranks)]
    return record | {"rank": case.rank(lines)}


def _source(class_name: str) -> str:
    return f"{MAIN}/{class_name.split('$')[0].replace('.', '/')}.java"
