"""The speed figures that the cases do not give. Each is a ratio, or a pair, from one run."""

import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import checks
import corpus
import daemon
import growth
import guards
import screening
from releases import Fixture, libraries
from shell import Failure, commit_all, run, timed

GREEN_BUILDS = 25
WARM_UP_BUILDS = 8
QUIET_SECONDS = 5
WATCHED_SECONDS = 30
# As many as `aprd status` reads.
STATUS_REPAIRS = 20
BUSY_ROUNDS = 3
BOOK = "src/main/java/org/example/lending/Book.java"


def model(work: Path, binary: Path) -> None:
    environment = os.environ | {"APRD_HOME": str(work / "home")}
    print(run(work, binary.parent / "examples/speed", environment=environment).stdout, end="")


def plugin(work: Path, binary: Path) -> None:
    """Two users take turns at the same green build, and one of them has run `aprd init`."""
    builds = {
        "Gradle": ("pom.xml", ["gradle", "--quiet", "test", "--rerun"]),
        "Maven": ("build.gradle", ["mvn", "--batch-mode", "--quiet", "test"]),
    }
    for tool, (unwanted, command) in builds.items():
        users = [_user(work / "plugin" / name, unwanted) for name in ("plain", "wired")]
        (plain, plain_variables), (wired, variables) = users
        with daemon.started(binary, wired, paused=False, variables=variables) as aprd:
            aprd.aprd("init")
            pairs = [
                (timed(plain, command, os.environ | plain_variables), timed(wired, command, aprd.environment))
                for _ in range(WARM_UP_BUILDS + GREEN_BUILDS)
            ][WARM_UP_BUILDS:]
            if not aprd.status()["projects"][0]["last_run_at_ms"]:
                raise Failure(f"The {tool} plugin reported no run, so its cost was not measured.")
        for project, own in users:
            run(project, "gradle", "--stop", environment=os.environ | own)
        alone = statistics.median(without for without, _ in pairs)
        low, added, high = statistics.quantiles([1000 * (wired - plain) for plain, wired in pairs], n=4)
        print(
            f"{tool}: the plugin adds {added:.0f} ms (quartiles {low:.0f} and {high:.0f}) "
            f"to a green build of {alone:.2f} s, or {added / alone / 10:.1f}%"
        )


def _user(home: Path, unwanted: str) -> tuple[Path, dict[str, str]]:
    project = home / "lending"
    shutil.rmtree(home / "gradle/init.d", ignore_errors=True)
    Fixture(home, "lending").unpack(project, [])
    (project / unwanted).unlink()
    if unwanted == "build.gradle":
        (project / "settings.gradle").unlink()
    commit_all(project)
    return project, {"HOME": str(home), "GRADLE_USER_HOME": str(home / "gradle")}


def idle(work: Path, binary: Path) -> None:
    """After a repair in the largest library, and all the idle work that follows it."""
    library, project = libraries(work)["lang"], work / "cases" / "idle"
    guards.draw(library, screening.SEED, 1)[0].make_repository(library, project)
    with daemon.started(
        binary, project, paused=False, variables={"APRD_QUIET_SECONDS": str(QUIET_SECONDS)}
    ) as aprd:
        repair, process = aprd.repair("--patches", "1"), aprd.process()
        while "releasing the model" not in (aprd.home / "aprd.log").read_text():
            time.sleep(1)
        time.sleep(QUIET_SECONDS)
        before = sum(process.cpu_times()[:2])
        time.sleep(WATCHED_SECONDS)
        print(
            f"The repair took {repair['peak_mb']} MB. Idle, the daemon has {process.memory_info().rss >> 20} MB "
            f"and {len(process.children())} children, and used "
            f"{1000 * (sum(process.cpu_times()[:2]) - before):.0f} ms of CPU in {WATCHED_SECONDS} s"
        )


def status(work: Path, binary: Path) -> None:
    """Against the binary's own start."""
    project, variables = _user(work / "status", "build.gradle")
    source = project / BOOK
    with daemon.started(binary, project, paused=False, variables=variables) as aprd:
        source.write_text(source.read_text().replace("if (ratings.isEmpty())", "if (!ratings.isEmpty())"))
        for _ in range(STATUS_REPAIRS):
            aprd.repair("--only", "template", "--confirm", "0", "--fresh")
        for state in ("running", "stopped"):
            start, whole = (
                statistics.median(
                    timed(project, [str(binary), argument], aprd.environment) for _ in range(25)
                )
                for argument in ("--version", "status")
            )
            print(
                f"With the daemon {state}, status takes {1000 * whole:.0f} ms, and --version {1000 * start:.0f} ms"
            )
            aprd.aprd("stop")


def busy(work: Path, binary: Path) -> None:
    """A guard is removed under `aprd watch`, beside none, one and two programs that spin. They take turns."""
    project, variables = _user(work / "busy", "build.gradle")
    source, build = project / BOOK, ["mvn", "--batch-mode", "--quiet", "test"]
    without_guard = re.sub(r"if \(ratings.isEmpty\(\)\) \{[^}]*}", "", source.read_text(), count=1)
    seconds: dict[int, list[tuple[float, float]]] = {spinners: [] for spinners in range(3)}
    for spinners in [*seconds] * BUSY_ROUNDS:
        run(project, "git", "checkout", ".")
        with daemon.started(binary, project, paused=False, variables=variables) as aprd:
            aprd.aprd("watch")
            source.write_text(without_guard)
            # A session of its own, as in another terminal.
            spin = ["sh", "-c", "while :; do :; done"]
            others = [subprocess.Popen(spin, start_new_session=True) for _ in range(spinners)]
            try:
                started = time.monotonic()
                run(project, *build, check=False, environment=aprd.environment)
                failed = time.monotonic()
                while not (repairs := aprd.status()["repairs"]) or repairs[0]["outcome"] == "running":
                    time.sleep(daemon.SAMPLE_SECONDS)
                seconds[spinners].append((failed - started, time.monotonic() - failed))
            finally:
                for other in others:
                    other.kill()
                    other.wait()
            if repairs[0]["outcome"] != "repaired":
                raise Failure(f"Beside {spinners} busy programs, the outcome was {repairs[0]['outcome']}.")
        shutil.rmtree(project / "target")
    medians = {count: [*map(statistics.median, zip(*pairs, strict=True))] for count, pairs in seconds.items()}
    for count, (own, repair) in medians.items():
        print(
            f"Beside {count} busy programs, the build takes {own:.1f} s ({own / medians[0][0]:.1f}×), "
            f"and the repair {repair:.1f} s ({repair / medians[0][1]:.1f}×)"
        )


MEASURES: dict[str, Callable[[Path, Path], None]] = {
    "screening": screening.compare,
    "check": checks.compare,
    "model": model,
    "plugin": plugin,
    "idle": idle,
    "status": status,
    "busy": busy,
    "growth": growth.compare,
    "corpus": corpus.compare,
}


def measure(work: Path, binary: Path, names: list[str]) -> None:
    for name in names or MEASURES:
        if name not in MEASURES:
            raise Failure(f"There is no measure {name}. Choose from: {', '.join(MEASURES)}.")
        MEASURES[name](work, binary)
