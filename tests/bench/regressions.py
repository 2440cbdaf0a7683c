"""Seeded regressions: a real change between two releases, with one slip put into it."""

import contextlib
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import java
import slips
from cases import Case, left_out
from releases import MAIN, TESTS, Library, libraries
from shell import HERE, say
from trials import Hung, Trials

REGRESSIONS = HERE / "regressions.json"
SEED = 2
WANTED = {"tuning": 6, "reporting": 20}
METHODS_IN_A_CHANGE = 4
SLIPS_TRIED_IN_A_METHOD = 4
MOST_IN_A_FILE = 4
TEST_SECONDS = 8


@dataclass
class Regression(Case):
    """`kind` is the kind of slip, and `method` the one that has it."""

    # The other methods of the change.
    beside: list[str]
    slip: int
    # Of the file with the slip, so that a change to the seeding cannot pass for the same suite.
    digest: str
    test: str

    @cached_property
    def green(self) -> bytes:
        old = self.library.sources(self.earlier).read(self.file)
        return _before(self.fixed, old, [self.method, *self.beside])

    @cached_property
    def broken(self) -> bytes:
        old = java.methods(self.library.sources(self.earlier).read(self.file))[self.method]
        found = slips.by_kind(self.fixed, java.methods(self.fixed)[self.method], old)
        seeded = _seeded(self.fixed, found[self.kind][self.slip])
        assert _digest(seeded) == self.digest, f"{self.id} is not the case that was frozen"
        return seeded

    @property
    def flags(self) -> list[str]:
        return ["--test", self.test, "--confirm", "0"]

    def make_repository(self, folder: Path) -> None:
        """The change is not committed yet."""
        self.library.make_repository(folder, self.left_out, self.file, self.green)
        (folder / self.path).write_bytes(self.broken)


def load(work: Path) -> list[Case]:
    known = libraries(work)
    return [
        Regression(
            **fields | {"library": known[fields["library"]], "left_out": left_out(fields["library"])},
            quick=False,
        )
        for fields in json.loads(REGRESSIONS.read_text())
    ]


def seed(work: Path) -> None:
    rows = []
    for library in libraries(work).values():
        with contextlib.closing(Trials(library)) as trials:
            for number, found in zip(range(1, WANTED[library.half] + 1), _found(trials), strict=False):
                rows.append(json.dumps({"id": f"{library.name}-seeded-{number:02}", **found}))
                say(rows[-1])
    REGRESSIONS.write_text("[\n" + ",\n".join(rows) + "\n]\n")


def _before(later: bytes, old_file: bytes, names: list[str]) -> bytes:
    new, old = java.methods(later), java.methods(old_file)
    return java.revert(later, [(new[name], old[name], old_file) for name in names])


def _seeded(source: bytes, slip: slips.Slip) -> bytes:
    start, end, text = slip
    rest = source[end:]
    return source[:start] + text + (rest if text else rest.lstrip(b"\r\n").lstrip(b" "))


def _digest(source: bytes) -> str:
    return java.digest(java.normalised(source))


def _changes(library: Library) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each changed method of a class that has its own tests, with a release that differs and the rest of that change."""
    archives = {release: library.sources(release) for release in library.earlier}
    for path in sorted((library.folder / MAIN).rglob("*.java")):
        file = str(path.relative_to(library.folder / MAIN))
        has_tests = (library.folder / TESTS / file.replace(".java", "Test.java")).exists()
        if not has_tests or _test_of(file) in left_out(library.name):
            continue
        new, seen = java.methods(path.read_bytes()), set[str]()
        for release, jar in archives.items():
            old = java.methods(jar.read(file)) if file in jar.NameToInfo else {}
            both = [(method, old[name]) for name, method in new.items() if name in old]
            changed = [
                one.name for one, other in both if one.header == other.header and one.words != other.words
            ]
            yield from ((file, name, release, changed) for name in changed if name not in seen)
            seen.update(changed)


def _test_of(file: str) -> str:
    return file.replace(".java", "Test").replace("/", ".")


def _found(trials: Trials) -> Iterator[dict[str, object]]:
    library, draw, files = trials.library, random.Random(SEED), Counter[str]()
    changes = list(_changes(library))
    for file, method, release, changed in draw.sample(changes, len(changes)):
        if files[file] == MOST_IN_A_FILE:
            continue
        later, old, test = (
            library.sources(library.release).read(file),
            library.sources(release).read(file),
            _test_of(file),
        )
        found = slips.by_kind(later, java.methods(later)[method], java.methods(old)[method])
        others = [name for name in changed if name != method]
        beside = draw.sample(others, min(len(others), METHODS_IN_A_CHANGE - 1))
        with contextlib.suppress(Hung):
            if not found or trials.compile(file, _before(later, old, [method, *beside])):
                continue
            failed_before = trials.failures(test, TEST_SECONDS, changed=True)
            for _ in range(SLIPS_TRIED_IN_A_METHOD):
                kind = draw.choice(sorted(found))
                number = draw.randrange(len(found[kind]))
                seeded = _seeded(later, found[kind][number])
                if trials.compile(file, seeded):
                    continue
                newly = trials.failures(test, TEST_SECONDS, changed=True) - failed_before
                if newly and newly - trials.failures(test, TEST_SECONDS):
                    files[file] += 1
                    yield {
                        "library": library.name,
                        "file": file,
                        "method": method,
                        "earlier": release,
                        "beside": beside,
                        "kind": kind,
                        "slip": number,
                        "digest": _digest(seeded),
                        "test": test,
                    }
                    break
