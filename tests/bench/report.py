"""The results as Markdown tables."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from cases import Case
from daemon import Record
from repairs import AnyCase
from results import Results

HALVES = ("reporting", "tuning")
KIND_NAMES = {
    "slip": "Slips in a refactoring",
    "bug": "Bugs that a new test shows",
    "outdated": "Outdated tests",
    "unfinished": "Unfinished work",
    "fix": "Fixes",
    "feature": "Features",
    "refactoring": "Leftovers of a refactoring",
    "hard": "Hard fixes",
}
Row = Sequence[object]


def table(head: Row, rows: Iterable[Row]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def rate(runs: Iterable[Record]) -> float | None:
    """Candidates compiled and run in a second of screening."""
    screened = [(run["executed"], run["stage_ms"].get("screen", 0)) for run in runs]
    executed, millis = sum(count for count, _ in screened), sum(millis for _, millis in screened)
    return 1000 * executed / millis if executed else None


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({100 * part / whole:.0f}%)" if whole else "")


def first_patch(record: Record) -> Record | None:
    return record["patches"][0] if record["outcome"] in ("repaired", "outdated_test") else None


def report(cases: list[AnyCase], new: Results, old: Results, flacoco: Results) -> str:
    suites: dict[str, list[AnyCase]] = {
        "Everyday cases": [case for case in cases if not isinstance(case, Case)],
        "Reverted methods": [case for case in cases if isinstance(case, Case)],
    }
    parts = []
    for suite, own in suites.items():
        for half in HALVES:
            due = [case for case in own if case.half == half]
            if done := [case for case in due if case.id in new.by_id]:
                parts += [_totals(f"{suite}, {half} half", done, new), _remarks(done, len(due), new, old)]
    ranked = [
        case.id for case in cases if case.id in new.by_id and flacoco.by_id.get(case.id, {}).get("finished")
    ]
    if ranked:
        parts.append(_ranks({"aprd": new, "flacoco": flacoco}, ranked))
    return "\n".join(parts)


def _kind(case: AnyCase) -> str:
    return "hard" if isinstance(case, Case) and case.hard else case.kind


def _totals(title: str, cases: list[AnyCase], results: Results) -> str:
    def row(name: str, own: list[AnyCase]) -> Row:
        records = [results.by_id[case.id] for case in own]
        firsts = list(filter(None, map(first_patch, records)))
        high = [patch for patch in firsts if patch["confidence"] == "high"]
        found = sum(any(it.get("right") for it in record["candidates"]) for record in records)
        rights = (share(sum(patch["right"] for patch in some), len(some)) for some in (firsts, high))
        retrieved = sum(map(_is_right_by_retrieval_alone, records))
        return [name, share(len(firsts), len(own)), *rights, found, retrieved]

    by_kind = {name: [case for case in cases if _kind(case) == kind] for kind, name in KIND_NAMES.items()}
    head = [title, "Answered", "First patch is right", "Right when marked high", "A right edit was found"]
    rows = [*(row(name, own) for name, own in by_kind.items() if own), row("All", cases)]
    return table([*head, "Right by retrieval alone"], rows)


def _is_right_by_retrieval_alone(record: Record) -> bool:
    """The first patch is right, and no other generator found an edit that is."""
    first, rights = first_patch(record), [it for it in record["candidates"] if it.get("right")]
    is_alone = all(it["generator"] == "retrieval" and not it["features"].get("agreement") for it in rights)
    return bool(first and first["right"] and first["generator"] == "retrieval" and is_alone)


def _remarks(cases: list[AnyCase], wanted: int, new: Results, old: Results) -> str:
    records = [new.by_id[case.id] for case in cases]
    repaired = [record for record in records if first_patch(record)]
    minutes = sum(record["seconds"] for record in records) / 60
    processors = ", ".join(Counter(record["processor"] for record in records))
    judging = [_seconds(record["judging_ms"] for record in some) for some in (records, repaired)]
    screened = _seconds(record["screened_ms"] for record in repaired)
    confirmed = _seconds(record["patches"][0]["confirmed_after_ms"] for record in repaired)
    waits = [(record["patches"][0]["confirmed_after_ms"], record["stage_ms"]["build"]) for record in repaired]
    ratios = [wait / build for wait, build in waits if wait]
    lines = [
        f"{len(cases)} of {wanted} cases ran in {minutes:.0f} minutes, on {processors}.",
        f"The most memory was {max(record['peak_mb'] for record in records)} MB.",
        f"Judging took a median of {judging[0]} s in all cases, and {judging[1]} s in those with a patch.",
        f"Those had it after a median of {screened} s, and confirmed after {confirmed} s.",
    ]
    if ratios:
        lines.append(f"That is a median of {statistics.median(ratios):.1f} times the failing build.")
    pairs = [(first_patch(old.by_id[it["id"]]), first_patch(it)) for it in records if it["id"] in old.by_id]
    if pairs:
        answered = [(before, after) for before, after in pairs if before]
        were_right = [(before, after) for before, after in answered if before["right"]]
        kept = [(before, after) for before, after in were_right if after and after["right"]]
        times = [[side["confirmed_after_ms"] for side in pair] for pair in kept]
        delays = [after - before for before, after in times if before and after]
        lines += [
            f"The old build answered {share(len(answered), len(pairs))}.",
            f"Its first patch was right in {share(len(were_right), len(answered))}.",
            f"Of those, {share(len(kept), len(were_right))} are still offered.",
            f"They are confirmed a median of {_seconds(delays)} s later.",
        ]
    return "\n".join(lines) + "\n"


def _seconds(millis: Iterable[float | None]) -> str:
    known = [value for value in millis if value is not None]
    return f"{statistics.median(known) / 1000:.1f}" if known else "?"


def _ranks(tools: dict[str, Results], ids: list[str]) -> str:
    def row(name: str) -> Row:
        ranks = [tools[name].by_id[key]["rank"] for key in ids]
        within = (sum(rank is not None and rank <= most for rank in ranks) for most in (1, 5, 10, 50))
        return [name, len(ranks), *within]

    return table(["Rank of the true line", "Cases", "First", "Top 5", "Top 10", "Top 50"], map(row, tools))
