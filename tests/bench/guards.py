"""Removes guards from a library, one at a time, and has `aprd repair` restore them.

Guards are drawn at random, and kept when a test of their class then fails.
"""

import contextlib
import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cases
import daemon
from daemon import Record
from releases import MAIN, TESTS, Library
from results import Results
from trials import Hung, Trials

# An `if` with no `else`, whose body is one jump.
GUARD = re.compile(
    rb"^( +)if \((?:[^;{}]|'[;{}]')*\) \{[^\n]*\n(?: +//[^\n]*\n)*"
    rb" +(?:return|throw|continue|break)\b[^;]*;[^\n]*\n\1\}\r?\n",
    re.MULTILINE,
)
TEST_SECONDS = 5.0


@dataclass
class Guard:
    file: str
    line: int
    text: str
    source_without: bytes

    @property
    def id(self) -> str:
        return f"{Path(self.file).name}:{self.line}"

    @property
    def path(self) -> str:
        return f"{MAIN}/{self.file}"

    def make_repository(self, library: Library, folder: Path) -> None:
        library.make_repository(folder, cases.left_out(library.name), self.file, self.source_without)


def draw(library: Library, seed: int, count: int) -> list[Guard]:
    root = library.folder / MAIN
    found = [
        (path, match) for path in sorted(root.rglob("*.java")) for match in GUARD.finditer(path.read_bytes())
    ]
    random.Random(seed).shuffle(found)

    def tested(trials: Trials) -> Iterator[Guard]:
        for path, match in found:
            before, after = match.string[: match.start()], match.string[match.end() :]
            text = " ".join(match[0].decode("latin-1").split())
            guard = Guard(str(path.relative_to(root)), before.count(b"\n") + 1, text, before + after)
            tests = dict.fromkeys(tests_named_after(library, guard.file), TEST_SECONDS)
            with contextlib.suppress(Hung):
                if not trials.compile(guard.file, guard.source_without) and trials.first_to_notice(tests):
                    yield guard

    with contextlib.closing(Trials(library)) as trials:
        return list(itertools.islice(tested(trials), count))


def tests_named_after(library: Library, file: str) -> list[str]:
    root = library.folder / TESTS
    sources = sorted((root / file).parent.glob(f"{Path(file).stem}*Test.java"))
    names = (".".join(source.relative_to(root).with_suffix("").parts) for source in sources)
    return [name for name in names if name not in cases.left_out(library.name)]


def restore(library: Library, binary: Path, seed: int, count: int) -> None:
    results = Results(library.work / f"guards-{seed}.jsonl")
    guards = draw(library, seed, count)
    for guard in guards:
        if guard.id not in results.by_id:
            project = library.work / "cases" / "guard"
            guard.make_repository(library, project)
            with daemon.started(binary, project) as aprd:
                results.put(aprd.repair("--budget", "120") | {"id": guard.id})
        print(_describe(guard, results.by_id[guard.id]), flush=True)
    repaired = sum(results.by_id[guard.id]["outcome"] == "repaired" for guard in guards)
    print(f"{repaired} of {len(guards)} got a confirmed patch")


def _describe(guard: Guard, repair: Record) -> str:
    stages = repair["stats"]["stage_ms"]
    searched = sum(millis for stage, millis in stages.items() if stage not in ("build", "confirm"))
    lines = [f"{guard.id}  {guard.text}", f"  {repair['outcome']}, {searched / 1000:.0f} s of search"]
    for patch in repair["patches"]:
        lines.append(
            f"  {patch['status']} (found at {patch['found_after_ms'] / 1000:.0f} s): {patch['summary']}"
        )
    return "\n".join(lines)
