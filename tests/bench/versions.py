"""Two builds of aprd on the same cases, in one run."""

import statistics
from pathlib import Path

import labels
import repairs
from cases import Case
from daemon import Record
from report import table
from results import Results

TIMES = {
    "Screened": "screened_ms",
    "Confirmed": "confirmed_ms",
    "Warm": "warm_screened_ms",
    "Whole": "whole_ms",
}


def compare(cases: list[Case], old: Path, new: Path, folder: Path) -> None:
    """The builds take turns at going first, so that neither gains from the other's caches."""
    sides = [(old, Results(folder / "old.jsonl")), (new, Results(folder / "new.jsonl"))]
    for number, case in enumerate(cases):
        for binary, results in sides[:: -1 if number % 2 else 1]:
            repairs.repair_all([case], binary, results)

    pairs = {case.id: [_figures(results.by_id[case.id]) for _, results in sides] for case in cases}
    rows = [
        [name, *(" / ".join(str(side[key]) for side in pair) for key in ("right", *TIMES.values()))]
        for name, pair in pairs.items()
    ]
    print(table(["Case", "Rank of a right patch, old / new", *(f"{name}, ms" for name in TIMES)], rows))
    for name, key in TIMES.items():
        both = [(before[key], after[key]) for before, after in pairs.values() if before[key] and after[key]]
        if both:
            in_all = sum(after for _, after in both) / sum(before for before, _ in both)
            typical = statistics.geometric_mean(after / before for before, after in both)
            print(
                f"{name}: new against old is {in_all:.2f}× in total, and {typical:.2f}× as a geometric mean"
            )


def _figures(record: Record) -> Record:
    known, first = labels.load(), record["first"]
    is_right = [patch == labels.IDENTICAL or known.get((record["id"], patch)) for patch in first["patches"]]
    return {
        **first,
        "right": is_right.index(True) + 1 if True in is_right else "unlabelled" if None in is_right else None,
        "warm_screened_ms": record.get("warm_screened_ms"),
        "whole_ms": sum(ms for stage, ms in first["stage_ms"].items() if stage != "build"),
    }
