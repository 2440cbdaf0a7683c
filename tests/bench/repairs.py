"""Puts each case through `aprd repair`."""

import shutil
import subprocess
from pathlib import Path

import daemon
import java
import labels
from cases import Case
from daemon import Daemon, Record
from results import Results
from shell import processor, say

BUDGET = ("--budget", "60")
PARTS = ("model", "grammar", "debugger")


def repair_all(cases: list[Case], binary: Path, results: Results, ablate: bool) -> None:
    for case in cases:
        done = results.by_id.get(case.id)
        if not done or (ablate and "warm" in done and "without" not in done):
            results.put(record := _repair(case, binary, ablate))
            first = record["first"]
            say(f"{case.id}: {first['outcome']}, true line at {record['rank']}, {first['stage_ms']}")


def _repair(case: Case, binary: Path, ablate: bool) -> Record:
    project = case.library.work / "cases" / case.id
    case.make_repository(project)
    with daemon.started(binary, project) as aprd:
        first = aprd.repair(*BUDGET)
        lines = [(line["file"], line["line"], line["score"]) for line in first["locations"]]
        record: Record = {"id": case.id, "processor": processor(), "rank": case.rank(lines)}
        record["first"] = _figures(case, aprd, first)
        if first["outcome"] != "repaired":
            return record
        # These runs skip the real build's verdict, and its other tests, which aprd knows of by now.
        again = [*BUDGET, "--fresh", "--confirm", "0", *failing_classes(first)]
        # In use, an edit would have made the coverage that matters most stale.
        for kept in aprd.home.glob("projects/*/coverage"):
            shutil.rmtree(kept)
        record["warm"] = _figures(case, aprd, aprd.repair(*again))
        if ablate:
            record["without"] = {
                part: _figures(case, aprd, aprd.repair(*again, "--without", part)) for part in PARTS
            }
    return record


def failing_classes(repair: Record) -> list[str]:
    return sorted({f"--test={test.split('#')[0].split('$')[0]}" for test in repair["failing_tests"]})


def _figures(case: Case, aprd: Daemon, repair: Record) -> Record:
    """No text of the library, so that results can be committed."""
    stats, patches = repair["stats"], repair["patches"]
    return {
        "outcome": repair["outcome"],
        "screened_ms": stats["first_screened_ms"],
        "confirmed_ms": min(filter(None, (patch["confirmed_after_ms"] for patch in patches)), default=None),
        "stage_ms": stats["stage_ms"],
        "executed": stats["executed"],
        "peak_mb": repair["peak_mb"],
        "patches": [_patch(case, aprd.project, patch) for patch in patches],
    }


def _patch(case: Case, project: Path, patch: Record) -> str:
    """ "identical" to the human fix, or else the digest by which its label is found."""
    show = ["git", "show", f"{patch['commit']}:{patch['file']}"]
    patched = subprocess.run(show, cwd=project, check=True, capture_output=True).stdout
    words = java.normalised(patched)
    if patch["file"] == case.path and words == java.normalised(case.fixed):
        return labels.IDENTICAL
    digest = java.digest(words)
    labels.write_sheet(case, digest, patch["file"], (project / patch["file"]).read_bytes(), patched)
    return digest
