"""Whether a patch means the same as the human fix: sheets for a labeller, and the labels that came back."""

import difflib
import json
from pathlib import Path

import java
from cases import Case
from shell import HERE

IDENTICAL = "identical"
LABELS = HERE / "labels.jsonl"


def load() -> dict[tuple[str, str], bool]:
    """By case and patch, whether it is equivalent."""
    lines = LABELS.read_text().splitlines() if LABELS.exists() else []
    return {(label["case"], label["patch"]): label["equivalent"] for label in map(json.loads, lines)}


def write_sheet(case: Case, digest: str, file: str, before: bytes, after: bytes) -> None:
    """The code and the two patches. Nothing shows a patch's rank, its tests or the run that found it."""
    folder = case.library.work / "sheets" / case.id
    folder.mkdir(parents=True, exist_ok=True)
    (folder / Path(case.file).name).write_bytes(case.broken)
    (folder / Path(file).name).write_bytes(before)
    method = java.methods(case.broken)[case.method].text
    (folder / "reference.diff").write_text(_diff(case.path, case.broken, case.fixed, method.count(b"\n")))
    (folder / f"{digest}.diff").write_text(_diff(file, before, after, 8))


def unlabelled(work: Path) -> list[Path]:
    known = load()
    sheets = sorted(work.glob("sheets/*/*.diff"))
    return [
        sheet
        for sheet in sheets
        if sheet.stem != "reference" and (sheet.parent.name, sheet.stem) not in known
    ]


def _diff(file: str, before: bytes, after: bytes, context: int) -> str:
    old, new = (text.decode("latin-1").splitlines() for text in (before, after))
    return "\n".join(difflib.unified_diff(old, new, file, file, n=min(context, 40), lineterm="")) + "\n"
