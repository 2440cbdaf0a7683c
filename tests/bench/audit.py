"""Checks that a warm worker's verdict is the one that a new JVM gives the same patch."""

import contextlib
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import daemon
import guards
from daemon import Record
from releases import Fixture, Library, libraries
from shell import Failure, class_path, say
from trials import Trials

SEED = 1
GUARDS_FROM_EACH = 2
FROM_A_REPAIR = 75
LEAST = 500
PATIENCE_SECONDS = 15


def audit(work: Path, binary: Path) -> None:
    tuning = [library for library in libraries(work).values() if library.half == "tuning"]
    counts: Counter[str] = Counter()
    for library in [Fixture(work, "hotel"), *tuning]:
        for guard in guards.draw(library, SEED, GUARDS_FROM_EACH):
            project, log = work / "cases" / "audit", work / "verdicts.jsonl"
            guard.make_repository(library, project)
            log.unlink(missing_ok=True)
            with daemon.started(binary, project) as aprd:
                aprd.repair("--confirm", "0", f"--test={Path(guard.file).stem}*", "--verdicts", log)
            sample = _sample([json.loads(line) for line in log.read_text().splitlines()])
            for candidate, passed in zip(sample, _judge(library, project, guard, sample), strict=True):
                if passed is None:
                    counts.update(uncompilable=1)
                    print(f"javac rejects {json.dumps(candidate)}")
                    continue
                counts.update(all=1, passed=passed, static=candidate["static_state"])
                if passed != candidate["passed"]:
                    counts.update(differed=1)
                    print(f"A new JVM {'passes' if passed else 'fails'} {json.dumps(candidate)}")
            say(f"{guard.id}: {dict(counts)}")
    print(
        f"{counts['differed']} of {counts['all']} verdicts differ. {counts['passed']} candidates pass, "
        f"and {counts['static']} set up or read static state. {counts['uncompilable']} more do not compile alone."
    )
    if counts["differed"] or counts["all"] < LEAST or not counts["static"]:
        raise Failure(f"The audit needs {LEAST} equal verdicts, some of them on static state, and no other.")


def _sample(candidates: list[Record]) -> list[Record]:
    """Most candidates fail, so those that pass get up to half of the places."""
    random.Random(SEED).shuffle(candidates)
    passed = [candidate for candidate in candidates if candidate["passed"]]
    failed = [candidate for candidate in candidates if not candidate["passed"]]
    return (passed[: FROM_A_REPAIR // 2] + failed + passed[FROM_A_REPAIR // 2 :])[:FROM_A_REPAIR]


def _judge(
    library: Library, project: Path, guard: guards.Guard, candidates: list[Record]
) -> list[bool | None]:
    """Compiles each candidate alone, and runs its tests through JUnit, uninstrumented.

    One that compiles only behind the switch has no verdict to compare. aprd's last check drops those.
    """
    broken = project / "broken-classes"
    with contextlib.closing(Trials(library)) as compiler:
        compiler.compile(guard.file, guard.source_without)
        shutil.copytree(compiler.output, broken)

        def passes(candidate: Record) -> bool | None:
            text = (project / candidate["file"]).read_bytes().decode(library.encoding).encode()
            for splice in sorted(candidate["splices"], key=lambda one: (one["start"], one["end"]))[::-1]:
                text = text[: splice["start"]] + splice["text"].encode() + text[splice["end"] :]
            if compiler.compile(candidate["file"], text.decode().encode(library.encoding)):
                return None
            with contextlib.closing(
                Trials(library, class_path(compiler.output, broken, library.classes))
            ) as new:
                return new.all_pass(candidate["tests"], PATIENCE_SECONDS)

        return list(map(passes, candidates))
