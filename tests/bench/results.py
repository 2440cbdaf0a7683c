"""Results by case, a line of JSON each, so that a run can stop and go on."""

import json
from pathlib import Path

from daemon import Record


class Results:
    def __init__(self, file: Path) -> None:
        self.file = file
        lines = file.read_text().splitlines() if file.exists() else []
        self.by_id: dict[str, Record] = {record["id"]: record for record in map(json.loads, lines)}

    def put(self, record: Record) -> None:
        self.by_id[record["id"]] = record
        self.file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.file.with_suffix(".draft")
        lines = (json.dumps(self.by_id[key], separators=(",", ":")) for key in sorted(self.by_id))
        draft.write_text("".join(line + "\n" for line in lines))
        draft.replace(self.file)
