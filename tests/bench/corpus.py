"""What a long history costs a repair, and what a large corpus costs a query."""

import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

import daemon
from daemon import Daemon
from releases import MAIN, Fixture, libraries
from shell import Failure, commit_all, run

COMMITS, PAIRS, ROUNDS = 10_000, 100_000, 3
TARIFF = f"{MAIN}/org/example/parking/Tariff.java"
LOADING_SECONDS = 30


def compare(work: Path, binary: Path) -> None:
    lines = _real_lines(work)
    short, long = (_project(work / "cases" / f"history-{n}", lines, n) for n in (0, COMMITS))
    rounds = [[_seconds_to_a_patch(project, binary) for project in (short, long)] for _ in range(ROUNDS)]
    without, mining = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{COMMITS} unmined commits: {mining:.1f} s to a patch, against {without:.1f} s ({mining / without:.2f}×)"
    )

    draw, file = random.Random(1), work / "pairs.jsonl"
    bugs = (draw.choice(lines) for _ in range(PAIRS))
    pairs = ({"bug": bug, "fix": bug.replace("(", f"({number}, ", 1)} for number, bug in enumerate(bugs))
    file.write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    with daemon.started(
        binary, short, paused=False, variables={"APRD_LOG": "aprd_engine::corpus=debug"}
    ) as aprd:
        aprd.aprd("corpus", "add", file)
        _repair(aprd, "--first")
        time.sleep(LOADING_SECONDS)
        _repair(aprd, "--only", "retrieval")
        logged = re.findall(r"pairs=(\d+) micros=(\d+)", (aprd.home / "aprd.log").read_text())
    times = [int(micros) / 1000 for size, micros in logged if int(size) >= PAIRS]
    if not times:
        raise Failure(f"No query ran over {PAIRS} pairs.")
    print(
        f"{len(times)} queries over {PAIRS} pairs: median {statistics.median(times):.0f} ms, at most {max(times):.0f}"
    )


def _real_lines(work: Path) -> list[str]:
    library = libraries(work)["lang"]
    archive = library.sources(library.release)
    texts = (archive.read(name).decode("latin-1") for name in archive.namelist() if name.endswith(".java"))
    return [line for text in texts for line in re.findall(r"(?m)^ {8,}(\w[\w .=]+\([\w .,()]+\);)$", text)]


def _project(folder: Path, lines: list[str], commits: int) -> Path:
    """A fixture with a wrong operator, after `commits` one-line changes to a file that is not compiled."""
    Fixture(folder.parent, "parking").unpack(folder, [])
    for unwanted in ("build.gradle", "settings.gradle"):
        (folder / unwanted).unlink()
    (folder / TARIFF).write_text((folder / TARIFF).read_text().replace("Hours * cents", "Hours + cents"))
    commit_all(folder)
    branch, draw = run(folder, "git", "symbolic-ref", "HEAD").stdout.strip(), random.Random(1)
    body, stream = draw.sample(lines, 300), ""
    for number in range(commits):
        at = draw.randrange(len(body))
        body[at] = re.sub(r"\((\d+, )?", f"({number}, ", body[at], count=1)
        source = "class Old { void f() {\n" + "\n".join(body) + "\n} }\n"
        stream += f"commit {branch}\ncommitter aprd <aprd@localhost> {number + 1} +0000\ndata 3\nFix\n"
        stream += f"from {branch}^0\n" * (number == 0)
        stream += f"M 644 inline attic/Old.java\ndata {len(source)}\n{source}\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode("latin-1"), check=True)
    run(folder, "git", "reset", "--hard")
    return folder


def _seconds_to_a_patch(project: Path, binary: Path) -> float:
    with daemon.started(binary, project, paused=False) as aprd:
        return _repair(aprd, "--first")


def _repair(aprd: Daemon, *flags: str) -> float:
    repair = aprd.repair("--confirm", "0", "--fresh", *flags)
    if not repair["patches"]:
        raise Failure(f"aprd found no patch in {aprd.project}.")
    return float(repair["stats"]["first_screened_ms"] / 1000)
