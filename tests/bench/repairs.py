"""Puts each case through `aprd repair`, and has the hidden tests judge what comes back."""

import contextlib
import difflib
import functools
import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import daemon
import hidden
import prebuilt
from applications import EverydayCase
from cases import Case
from daemon import Record
from hidden import Patched
from judge import Judge
from results import Results
from shell import Failure, processor, run, say

AnyCase = Case | EverydayCase
# Half of the default, since most of a run is searches that find nothing.
BUDGET = ("--budget", "30")


@dataclass
class Contestant:
    binary: Path
    results: Results
    flags: list[str]
    # The local model that rewrites methods.
    author: str | None = None


def repair_all(work: Path, cases: list[AnyCase], contestants: list[Contestant]) -> None:
    """Two builds take turns at going first, so that neither gains from the other's caches."""
    broken = []
    with contextlib.closing(Judge(work)) as judge:
        for number, case in enumerate(cases):
            for contestant in contestants[:: -1 if number % 2 else 1]:
                if case.id in contestant.results.by_id:
                    continue
                try:
                    contestant.results.put(record := _repair(work, case, contestant, judge))
                    say(f"{case.id}: {record['outcome']} after {record['seconds']} s")
                except Failure as failure:
                    # Nobody watches a run of an hour, so one case must not end it.
                    broken.append(case.id)
                    say(f"{case.id}: {failure}")
    if broken:
        raise Failure(f"These cases ended in an error, and have no result: {', '.join(broken)}.")


def failing_classes(repair: Record) -> list[str]:
    return sorted({f"--test={test.split('#')[0].split('$')[0]}" for test in repair["failing_tests"]})


def _repair(work: Path, case: AnyCase, contestant: Contestant, judge: Judge) -> Record:
    """The record holds no text of a library, so that it can be committed."""
    started, project = time.monotonic(), work / "cases" / case.id.replace("/", "-")
    case.make_repository(project)
    variables = {"PATH": prebuilt.path_for(case)} if isinstance(case, Case) else {}
    flags = contestant.flags if "--budget" in contestant.flags else [*BUDGET, *contestant.flags]
    with daemon.started(contestant.binary, project, variables=variables) as aprd:
        log = aprd.home / "candidates.jsonl"
        logging = ["--candidates", str(log)] if _logs_candidates(contestant.binary) else []
        if contestant.author:
            aprd.aprd("model", "author", contestant.author)
            logging += ["--prompts", str(prompts_file(work, case))]
            prompts_file(work, case).unlink(missing_ok=True)
        repair = aprd.repair(*flags, *logging)
    is_right = hidden.oracle(judge, case)
    encoding = case.library.encoding if isinstance(case, Case) else "UTF-8"
    lines = log.read_text().splitlines() if logging else []
    logged = [json.loads(line) for line in lines]
    candidates = [_candidate(it, project, encoding, is_right) for it in logged]
    _keep_diffs(diffs_file(work, contestant.results, case), logged, candidates, project, encoding)
    stats = repair["stats"]
    record = {
        "id": case.id,
        "processor": processor(),
        "flags": flags,
        "outcome": repair["outcome"],
        "screened_ms": stats["first_screened_ms"],
        "judging_ms": stats.get("judging_ms"),
        "stage_ms": stats["stage_ms"],
        "executed": stats["executed"],
        "peak_mb": repair["peak_mb"],
        "patches": [_patch(patch, project, is_right) for patch in repair["patches"]],
        "candidates": candidates,
    }
    if isinstance(case, Case):
        record["rank"] = case.rank([(it["file"], it["line"], it["score"]) for it in repair["locations"]])
    return record | {"seconds": round(time.monotonic() - started)}


@functools.cache
def _logs_candidates(binary: Path) -> bool:
    return "--candidates" in run(binary.parent, binary, "repair", "--help").stdout


def _patch(patch: Record, project: Path, is_right: Callable[[Patched], bool]) -> Record:
    def content(path: str) -> bytes:
        show = ["git", "show", f"{patch['commit']}:{path}"]
        return subprocess.run(show, cwd=project, check=True, capture_output=True).stdout

    paths = run(project, "git", "diff", "--name-only", f"{patch['commit']}~", patch["commit"]).stdout
    kept = ("generator", "confidence", "probability", "confirmed_after_ms")
    right = is_right({path: content(path) for path in paths.splitlines()})
    return {"right": right} | {name: patch.get(name) for name in kept}


def _candidate(logged: Record, project: Path, encoding: str, is_right: Callable[[Patched], bool]) -> Record:
    """Only one whose behaviour was observed could have been offered, so the others are not judged."""
    record = {name: logged[name] for name in ("group", "behaviour", "generator", "nonsense")}
    if logged["behaviour"] is not None:
        record["right"] = is_right(
            {edit["file"]: _patched(edit, project, encoding) for edit in logged["edits"]}
        )
    return record | {"features": {name: round(it, 3) for name, it in logged["features"].items() if it}}


def _patched(edit: Record, project: Path, encoding: str) -> bytes:
    # The offsets are into the file's text as UTF-8.
    text: bytes = (project / edit["file"]).read_bytes().decode(encoding).encode()
    for splice in sorted(edit["splices"], key=lambda it: (it["start"], it["end"]))[::-1]:
        text = text[: splice["start"]] + splice["text"].encode() + text[splice["end"] :]
    return text.decode().encode(encoding)


def diffs_file(work: Path, results: Results, case: AnyCase) -> Path:
    """The judged candidates with their text, which stays out of the results."""
    return work / "diffs" / results.file.parent.name / results.file.stem / f"{case.id}.json"


def prompts_file(work: Path, case: AnyCase) -> Path:
    return work / "cases" / f"{case.id.replace('/', '-')}-prompts.jsonl"


def _keep_diffs(file: Path, logged: list[Record], judged: list[Record], project: Path, encoding: str) -> None:
    def diff(edit: Record) -> str:
        sides = (project / edit["file"]).read_bytes(), _patched(edit, project, encoding)
        old, new = (side.decode(encoding).splitlines(keepends=True) for side in sides)
        return "".join(difflib.unified_diff(old, new, edit["file"], edit["file"], n=5))

    pairs = (pair for pair in zip(logged, judged, strict=True) if "right" in pair[1])
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps([it | {"diff": "".join(map(diff, log["edits"]))} for log, it in pairs]))
