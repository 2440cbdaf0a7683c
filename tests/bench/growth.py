"""The warm time to a patch for one bug, in a library and in one with ten times its sources and tests."""

import re
import shutil
import statistics
import time
from pathlib import Path

import cases
import daemon
import guards
from releases import MAIN, TESTS, Library, libraries
from shell import Failure, commit_all, run

SEED = 1
# It has the quickest suite, which this runs ten times over.
LIBRARY = "cli"
# This one expects the name of its package, wrapped over lines, so its copies would fail.
UNMOVABLE = "org.apache.commons.cli.bug.BugCLI162Test"
EDITS = 3


def compare(work: Path, binary: Path) -> None:
    library = libraries(work)[LIBRARY]
    guard = guards.draw(library, SEED, 1)[0]
    small, large = (_warm_seconds(library, guard, binary, copies) for copies in (1, 10))
    print(f"{guard.id}: ten times the size takes {large / small:.2f} times as long")


def _warm_seconds(library: Library, guard: guards.Guard, binary: Path, copies: int) -> float:
    """As in use: after a green run, an edit and `mvn test`. The first such repair only warms the daemon."""
    home = library.work / "growth"
    project = home / "project"
    _multiply(library, project, copies)
    with daemon.started(binary, project, paused=False, variables={"HOME": str(home)}) as aprd:
        aprd.aprd("init")
        run(project, "mvn", "--batch-mode", "--quiet", "test", environment=aprd.environment)
        lines, repairs = guard.source_without.splitlines(keepends=True), []
        for number in range(1, EDITS + 2):
            # A local of another name changes the method, so nothing kept about it still holds.
            edit = f"final Object edit{number} = null;\n".encode()
            (project / guard.path).write_bytes(
                b"".join([*lines[: guard.line - 1], edit, *lines[guard.line - 1 :]])
            )
            own_tests = f"-Dtest={guard.file.removesuffix('.java')}*Test"
            run(
                project,
                "mvn",
                "--batch-mode",
                "--quiet",
                "test",
                own_tests,
                check=False,
                environment=aprd.environment,
            )
            repairs.append(aprd.await_patch(number))
            if not repairs[-1]["patches"]:
                raise Failure(f"aprd found no patch for {guard.id}.")
            # The real build's verdict is not timed here.
            aprd.aprd("pause")
            time.sleep(1)
            aprd.aprd("resume")
    seconds = statistics.median(repair["stats"]["first_screened_ms"] for repair in repairs[1:]) / 1000
    source_lines = sum(source.read_bytes().count(b"\n") for source in (project / MAIN).rglob("*.java"))
    tests = sum(source.read_bytes().count(b"@Test") for source in (project / TESTS).rglob("*.java"))
    stats = repairs[-1]["stats"]
    print(
        f"{source_lines} lines, {tests} test methods: {seconds:.2f} s to a patch; "
        f"coverage of {stats['tests_reused']} tests kept and of {stats['tests_measured']} measured; {stats['stage_ms']}"
    )
    return float(seconds)


def _multiply(library: Library, project: Path, copies: int) -> None:
    """Each copy has a package of its own, so its tests cannot reach the bug."""
    left_out = [*cases.left_out(library.name), UNMOVABLE]
    top = min(
        (source.parent for source in (library.folder / MAIN).rglob("*.java")), key=lambda p: len(p.parts)
    )
    folder = str(top.relative_to(library.folder / MAIN))
    package = folder.replace("/", ".")
    renamed = [name.replace(package, f"{package}{copy or ''}") for copy in range(copies) for name in left_out]
    library.unpack(project, renamed)
    for copy in range(1, copies):
        for root in (MAIN, TESTS):
            for source in Path(
                shutil.copytree(project / root / folder, project / root / f"{folder}{copy}")
            ).rglob("*.java"):
                text = re.sub(rf"{re.escape(package)}\b", f"{package}{copy}", source.read_text("latin-1"))
                source.write_text(text, "latin-1")
    commit_all(project)
