"""The results as Markdown tables."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import labels
from cases import Case
from daemon import Record
from repairs import SEARCHES
from results import Results

STAGES = ("build", "prepare", "reproduce", "locate", "generate", "rank", "screen", "confirm")
Row = Sequence[object]


def table(head: Row, rows: Iterable[Row]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def _median(values: Iterable[float | None], unit: float = 1000, digits: int = 1) -> str:
    known = [value for value in values if value is not None]
    return f"{statistics.median(known) / unit:.{digits}f}" if known else ""


def rate(runs: Iterable[Record]) -> float | None:
    """Candidates compiled and run in a second of screening."""
    screened = [(run["executed"], run["stage_ms"].get("screen", 0)) for run in runs]
    executed, millis = sum(count for count, _ in screened), sum(millis for _, millis in screened)
    return 1000 * executed / millis if executed else None


def _is_of(kind: str, case: Case) -> bool:
    return case.kind == kind


class Report:
    def __init__(self, cases: list[Case], repairs: Results, flacoco: Results) -> None:
        self.cases = [case for case in cases if case.id in repairs.by_id]
        self.wanted = len(cases)
        self.repairs, self.flacoco, self.labels = repairs.by_id, flacoco.by_id, labels.load()

    def __str__(self) -> str:
        missing = sum(
            verdict == "?"
            for case in self.cases
            for run in self._runs(case)
            for verdict in self._verdicts(case, run)
        )
        processors = Counter(self.repairs[case.id]["processor"] for case in self.cases)
        return "\n".join(
            [
                self._by_case(),
                "Patches, best first: I is identical to the human fix, E is model-labelled as equivalent, x is wrong.\n",
                self._totals(),
                self._confidence(),
                self._ranks(),
                self._stages(),
                self._parts("searches", "Where a patch was right"),
                self._parts("retries", "Where a one-line fix was missed"),
                f"{len(self.cases)} of {self.wanted} cases have been run.",
                *(f"{count} ran on {name}." for name, count in processors.items()),
                f"{missing} patches (?) have no label, and count as wrong.",
            ]
        )

    def _first(self, case: Case) -> Record:
        first: Record = self.repairs[case.id]["first"]
        return first

    def _runs(self, case: Case) -> list[Record]:
        record = self.repairs[case.id]
        return [record["first"], *record.get("searches", {}).values(), *record.get("retries", {}).values()]

    def _verdicts(self, case: Case, run: Record) -> str:
        marks = {True: "E", False: "x", None: "?"}
        return "".join(
            "I" if patch == labels.IDENTICAL else "x" if loses else marks[self.labels.get((case.id, patch))]
            for patch, loses in zip(run["patches"], run["discards"], strict=True)
        )

    def _right(self, runs: list[tuple[Case, Record]], among: int) -> str:
        shown = [self._verdicts(case, run)[:among] for case, run in runs if run["outcome"] == "repaired"]
        identical = sum("I" in verdicts for verdicts in shown)
        equivalent = sum("E" in verdicts and "I" not in verdicts for verdicts in shown)
        return f"{identical + equivalent} ({identical} + {equivalent})"

    def _by_case(self) -> str:
        def row(case: Case) -> Row:
            record, first = self.repairs[case.id], self._first(case)
            ranks = (record["rank"], self.flacoco.get(case.id, {}).get("rank"))
            times = (first["screened_ms"], record.get("warm_screened_ms"), first["confirmed_ms"])
            return [
                *(case.id, f"`{case.method.split('(')[0]}`", case.kind),
                *(_median([rank], 1) for rank in ranks),
                *(first["outcome"], self._verdicts(case, first)),
                *(_median([millis]) for millis in times),
                "/".join(f"{first['stage_ms'].get(stage, 0) / 1000:.0f}" for stage in STAGES),
                *(_median([rate([first])], 1, 0), first["peak_mb"]),
            ]

        head = [
            "Case",
            "Method",
            "Kind",
            "True line",
            "flacoco",
            "Outcome",
            "Patches",
            "Screened, s",
            "Warm, s",
        ]
        return table(
            [*head, "Confirmed, s", "/".join(STAGES), "Candidates a second", "Peak MB"], map(row, self.cases)
        )

    def _totals(self) -> str:
        groups: dict[str, Callable[[Case], bool]] = {
            "Tuning half": lambda case: case.library.half == "tuning",
            "Reporting half": lambda case: case.library.half == "reporting",
            **{f"Kind: {kind}": partial(_is_of, kind) for kind in sorted({case.kind for case in self.cases})},
            "All": lambda _: True,
        }

        def row(name: str) -> Row:
            runs = [(case, self._first(case)) for case in filter(groups[name], self.cases)]
            repaired = sum(run["outcome"] == "repaired" for _, run in runs)
            return [name, len(runs), repaired, self._right(runs, 1), self._right(runs, 5)]

        head = [
            "Seeded regressions" if any(case.flags for case in self.cases) else "Reverted methods",
            "Cases",
            "Repaired",
            "First is right (identical + equivalent)",
            "One of five is right",
        ]
        return table(head, map(row, groups))

    def _confidence(self) -> str:
        def row(half: str) -> Row:
            runs = [(case, self._first(case)) for case in self.cases if case.library.half == half]
            firsts = [
                (run["confidences"][0], self._verdicts(case, run)[0] in "IE")
                for case, run in runs
                if run["outcome"] == "repaired"
            ]
            marked = ([right for own, right in firsts if own == level] for level in ("high", "medium", "low"))
            return [half.capitalize(), *(f"{sum(rights)} of {len(rights)}" for rights in marked)]

        return table(
            ["First patches that are right", "High confidence", "Medium", "Low"],
            map(row, ("tuning", "reporting")),
        )

    def _ranks(self) -> str:
        def row(name: str, ranks: list[float | None]) -> Row:
            within = (sum(rank is not None and rank <= most for rank in ranks) for most in (1, 5, 10, 50))
            return [name, len(ranks), *within]

        both = [case.id for case in self.cases if self.flacoco.get(case.id, {}).get("finished")]
        rows = [
            row("aprd", [self.repairs[case.id]["rank"] for case in self.cases]),
            row("aprd, where flacoco finished", [self.repairs[key]["rank"] for key in both]),
            row("flacoco", [self.flacoco[key]["rank"] for key in both]),
        ]
        return table(["Rank of the true line", "Cases", "First", "Top 5", "Top 10", "Top 50"], rows)

    def _stages(self) -> str:
        def row(name: str, repaired: bool) -> Row:
            records = [self.repairs[case.id] for case in self.cases]
            records = [record for record in records if (record["first"]["outcome"] == "repaired") == repaired]
            runs = [record["first"] for record in records]
            return [
                *(name, len(runs), _median(run["screened_ms"] for run in runs)),
                _median(record.get("warm_screened_ms") for record in records),
                _median(run["confirmed_ms"] for run in runs),
                *(_median(run["stage_ms"].get(stage) for run in runs) for stage in STAGES),
                *(_median([rate(runs)], 1, 0), max((run["peak_mb"] for run in runs), default="")),
            ]

        head = ["Median seconds", "Cases", "To screened", "Warm", "To confirmed", *STAGES]
        rows = [row("Confirmed", True), row("Not confirmed", False)]
        return table([*head, "Candidates a second", "Most MB"], rows)

    def _parts(self, key: str, title: str) -> str:
        def row(name: str) -> Row:
            ablated = (case for case in self.cases if name in self.repairs[case.id].get(key, {}))
            runs = [(case, self.repairs[case.id][key][name]) for case in ablated]
            screened = sum(bool(run["patches"]) for _, run in runs)
            seconds = _median(run["screened_ms"] for _, run in runs)
            return [name, len(runs), screened, self._right(runs, 1), self._right(runs, 5), seconds]

        head = [title, "Cases", "Screened", "First is right", "One of five is right"]
        return table([*head, "Median seconds to screened"], (own for own in map(row, SEARCHES) if own[1]))
