"""Puts each case through `aprd repair`."""

import json
import shutil
import subprocess
from contextlib import AbstractContextManager
from pathlib import Path

import daemon
import java
import labels
import prebuilt
from cases import Case
from daemon import Daemon, Record
from results import Results
from shell import processor, say

BUDGET = ("--budget", "60")
SEARCHES = {
    "Whole": [],
    **{f"Only {generator}": ["--only", generator] for generator in ("template", "predicate", "retrieval")},
    **{
        f"Predicate, without the {part}": ["--only", "predicate", "--without", part]
        for part in ("model", "grammar", "debugger")
    },
}


def repair_all(cases: list[Case], binary: Path, results: Results) -> None:
    for case in cases:
        if case.id not in results.by_id:
            results.put(record := _repair(case, binary))
            first = record["first"]
            say(f"{case.id}: {first['outcome']}, true line at {record['rank']}, {first['stage_ms']}")


def ablate_all(cases: list[Case], binary: Path, results: Results, names: list[str]) -> None:
    """Only where the whole tool found a right patch, since a part earns nothing with a wrong one."""
    known = labels.load()
    for case in cases:
        record = results.by_id.get(case.id)
        if not record or record["first"]["outcome"] != "repaired":
            continue
        searches = record.get("searches", {})
        due = [name for name in names if name not in searches]
        if due and _has_right_patch(record, known):
            with _daemon(case, binary) as aprd:
                first = aprd.repair(*BUDGET, "--first", *_unconfirmed(case))
                searches |= {name: _figures(case, aprd, _again(aprd, first, *SEARCHES[name])) for name in due}
            results.put(record | {"searches": searches})
            say(f"{case.id}: searched in {len(due)} more ways")


def retry_all(cases: list[Case], binary: Path, results: Results, names: list[str]) -> None:
    """Generators share the time in the whole tool, so one that has it all may fix a line that they missed."""
    known = labels.load()
    for case in cases:
        record = results.by_id.get(case.id)
        if not record or len(case.faulty_lines) > 1 or _has_right_patch(record, known):
            continue
        for name in (name for name in names if name not in record.setdefault("retries", {})):
            with _daemon(case, binary) as aprd:
                repair = aprd.repair(*BUDGET, *_unconfirmed(case), *SEARCHES[name])
                record["retries"][name] = _figures(case, aprd, repair)
            results.put(record)
            say(f"{case.id}: {name}: {len(repair['patches'])} patches")


def _has_right_patch(record: Record, known: dict[tuple[str, str], bool]) -> bool:
    patches = record["first"]["patches"]
    return any(patch == labels.IDENTICAL or known.get((record["id"], patch)) for patch in patches)


def _unconfirmed(case: Case) -> list[str]:
    return case.flags or ["--confirm", "0"]


def _daemon(case: Case, binary: Path) -> AbstractContextManager[Daemon]:
    project = case.library.work / "cases" / case.id
    case.make_repository(project)
    return daemon.started(binary, project, PATH=prebuilt.path_for(case))


def _repair(case: Case, binary: Path) -> Record:
    with _daemon(case, binary) as aprd:
        first = aprd.repair(*BUDGET, *case.flags)
        # The results hold no text of the library, so the whole record stays beside the daemon's log.
        (aprd.home / "first.json").write_text(json.dumps(first))
        lines = [(line["file"], line["line"], line["score"]) for line in first["locations"]]
        record: Record = {"id": case.id, "processor": processor(), "rank": case.rank(lines)}
        record["first"] = _figures(case, aprd, first)
        if first["outcome"] == "repaired" and not case.flags:
            record["warm_screened_ms"] = _again(aprd, first, "--first")["stats"]["first_screened_ms"]
    return record


def _again(aprd: Daemon, first: Record, *flags: str) -> Record:
    """With a warm daemon. It skips the real build's verdict, and the other tests, which aprd knows of by now."""
    # In use, an edit would have made the coverage that matters most stale.
    for kept in aprd.home.glob("projects/*/coverage"):
        shutil.rmtree(kept)
    return aprd.repair(*BUDGET, "--fresh", "--confirm", "0", *failing_classes(first), *flags)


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
        "generators": [patch["generator"] for patch in patches],
        "confidences": [patch["confidence"] for patch in patches],
        "discards": list(map(_discards_new_work, patches)),
        "cause_found": bool(repair["breaking_changes"]),
    }


def _discards_new_work(patch: Record) -> bool:
    """A revert that only brings back deleted lines keeps all that the change wrote."""
    removes = any(line.startswith("-") and not line.startswith("--- ") for line in patch["diff"].splitlines())
    return patch["revert"] is not None and removes


def _patch(case: Case, project: Path, patch: Record) -> str:
    """ "identical" to the human fix, or else the digest by which its label is found."""
    show = ["git", "show", f"{patch['commit']}:{patch['file']}"]
    patched = subprocess.run(show, cwd=project, check=True, capture_output=True).stdout
    words = java.normalised(patched)
    if (
        patch["file"] == case.path
        and patch["diff"].count("diff --git") == 1
        and words == java.normalised(case.fixed)
    ):
        return labels.IDENTICAL
    digest = java.digest(words)
    labels.write_sheet(case, digest, patch["file"], (project / patch["file"]).read_bytes(), patched)
    return digest
