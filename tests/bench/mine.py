"""Finds the methods whose earlier text fails a later test, and draws the cases from them."""

import contextlib
import itertools
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import java
import suites
from cases import CASES
from releases import MAIN, Library, libraries
from shell import Failure, say
from trials import Hung, Trials, tests_of

SEED = 1
WANTED = 100
MOST_FROM_A_LIBRARY = 30
MOST_WITH_ONE_EDIT = 2
QUICK_FROM_A_LIBRARY = 2

Found = dict[str, str]


@dataclass
class Reversion:
    later: java.Method
    earlier: java.Method
    earlier_file: bytes
    release: str


def mine(work: Path) -> None:
    known = libraries(work)
    pools = {name: _pool(library) for name, library in known.items()}
    old_cases = json.loads(CASES.read_text())["cases"] if CASES.exists() else []
    kinds = {(case["method"], case["earlier"]): case["kind"] for case in old_cases}
    cases = []
    for name, drawn in _draw(pools).items():
        for number, found in enumerate(drawn, 1):
            case = {key: found[key] for key in ("file", "method", "earlier")}
            quick = known[name].half == "tuning" and number <= QUICK_FROM_A_LIBRARY
            kind = kinds.get((found["method"], found["earlier"]), "untagged")
            cases.append({"id": f"{name}-{number:02}", "library": name, **case, "kind": kind, "quick": quick})
        say(f"{name}: {len(drawn)} cases of {len(pools[name])}")
    left_out = {name: suites.trimmed(library).left_out for name, library in known.items()}
    rows = ",\n".join(map(json.dumps, cases))
    CASES.write_text(f'{{"cases": [\n{rows}\n],\n"left_out": {json.dumps(left_out, indent=1)}}}\n')


def _draw(pools: dict[str, list[Found]]) -> dict[str, list[Found]]:
    """The libraries take turns, each in a seeded order."""
    shuffled = [
        [(name, found) for found in random.Random(SEED).sample(pool, len(pool))]
        for name, pool in pools.items()
    ]
    drawn: dict[str, list[Found]] = {name: [] for name in pools}
    edits: Counter[str] = Counter()
    for name, found in filter(None, itertools.chain(*itertools.zip_longest(*shuffled))):
        if len(drawn[name]) < MOST_FROM_A_LIBRARY and edits[found["edit"]] < MOST_WITH_ONE_EDIT:
            drawn[name].append(found)
            edits[found["edit"]] += 1
            if edits.total() == WANTED:
                return drawn
    raise Failure(f"Only {edits.total()} cases were found. Add releases to libraries.toml.")


def _pool(library: Library) -> list[Found]:
    saved = library.work / "pools" / f"{library.name}.json"
    saved.parent.mkdir(exist_ok=True)
    by_file: dict[str, list[Found]] = json.loads(saved.read_text()) if saved.exists() else {}
    seconds = suites.trimmed(library).seconds
    root = library.folder / MAIN
    files = sorted(str(path.relative_to(root)) for path in root.rglob("*.java"))
    archives = {release: library.sources(release) for release in library.earlier}
    with contextlib.closing(Trials(library)) as trials:
        for file in (file for file in files if file not in by_file):
            earlier = {release: jar.read(file) for release, jar in archives.items() if file in jar.NameToInfo}
            tests = tests_of(library, file, seconds)
            by_file[file] = list(_mine_file(trials, file, earlier, tests)) if tests else []
            saved.write_text(json.dumps(by_file))
            for found in by_file[file]:
                say(f"{library.name} {found['earlier']} {found['method']}")
    return [found for file in files for found in by_file[file]]


def _mine_file(
    trials: Trials, file: str, earlier: dict[str, bytes], tests: dict[str, float]
) -> Iterator[Found]:
    """Each method at most once, with its newest text that a test notices."""
    source = (trials.library.folder / MAIN / file).read_bytes()
    methods = java.methods(source)
    texts: dict[str, list[Reversion]] = {name: [] for name in methods}
    for release, old_file in earlier.items():
        for name, old in java.methods(old_file).items():
            # Another signature could break the callers in other files.
            if name not in methods or old.header != methods[name].header:
                continue
            seen = [methods[name], *(text.earlier for text in texts[name])]
            if all(old.words != other.words for other in seen):
                texts[name].append(Reversion(methods[name], old, old_file, release))
    while group := [remaining.pop(0) for remaining in texts.values() if remaining]:
        for found in _noticed(trials, file, source, group, tests):
            texts[found.later.name] = []
            edit = java.edit_digest(found.earlier, found.later)
            yield {"file": file, "method": found.later.name, "earlier": found.release, "edit": edit}


def _noticed(
    trials: Trials, file: str, source: bytes, group: list[Reversion], tests: dict[str, float]
) -> Iterator[Reversion]:
    """Reverts a whole group at once, and halves it if a test fails."""
    reverted = java.revert(source, [(one.later, one.earlier, one.earlier_file) for one in group])
    if errors := trials.compile(file, reverted):
        methods = java.methods(reverted)
        spans = {
            name: range(method.tokens[0][1], method.tokens[-1][1] + 1) for name, method in methods.items()
        }
        sound = [one for one in group if not any(line in spans[one.later.name] for line in errors)]
        if len(sound) < len(group):
            yield from _noticed(trials, file, source, sound, tests) if sound else ()
            return
    else:
        # A method that hangs its tests is no case, since the build would never end.
        with contextlib.suppress(Hung):
            if not (test := trials.first_to_notice(tests)):
                return
            if len(group) == 1 and trials.fails_in_a_new_jvm(test):
                yield group[0]
    if len(group) > 1:
        for half in (group[: len(group) // 2], group[len(group) // 2 :]):
            yield from _noticed(trials, file, source, half, tests)
