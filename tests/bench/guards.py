"""Removes guards from a published library, one at a time, and has `aprd repair` restore them.

    python3 tests/bench/guards.py FOLDER --aprd target/release/aprd

Guards are drawn at random, and kept when a test of their class then fails. Each case is a git
repository with one commit, so the guard is nowhere in its history. A second run goes on from the first.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from xml.etree import ElementTree

LIBRARY = "org.apache.commons:commons-lang3:3.14.0"
CONSOLE = "org.junit.platform:junit-platform-console-standalone:1.10.0"
# This many of the slowest test classes are left out, and so are those that fail as published.
SLOWEST = 12
# An `if` with no `else`, whose body is one jump.
GUARD = re.compile(
    r"^( +)if \((?:[^;{}]|'[;{}]')*\) \{[^\n]*\n(?: +//[^\n]*\n)*"
    r" +(?:return|throw|continue|break)\b[^;]*;[^\n]*\n\1\}\n",
    re.MULTILINE,
)


@dataclass
class Guard:
    file: str
    start: int
    end: int
    line: int
    text: str


def run(folder: Path, *command: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True, errors="replace")


def read(path: Path) -> str:
    return path.read_text(encoding="latin-1")


def download(coordinates: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    run(folder, "mvn", "-q", "dependency:copy", f"-Dartifact={coordinates}", "-DoutputDirectory=.")
    return next(folder.iterdir())


def unpack(jar: Path, root: Path) -> None:
    with zipfile.ZipFile(jar) as archive:
        for name in archive.namelist():
            if not (name.endswith("/") or name.startswith("META-INF") or "jmh_generated" in name):
                archive.extract(name, root / ("java" if name.endswith(".java") else "resources"))


def prepare(work: Path) -> Path:
    """The library with its own build, compiled, without its slow test classes."""
    library = work / "library"
    if (library / "class-path").exists():
        return library
    unpack(download(f"{LIBRARY}:jar:sources", work / "main"), library / "src/main")
    unpack(download(f"{LIBRARY}:jar:test-sources", work / "test"), library / "src/test")
    shutil.copy(download(f"{LIBRARY}:pom", work / "pom"), library / "pom.xml")
    (library / ".mvn").mkdir(exist_ok=True)
    (library / ".mvn/maven.config").write_text("-Drat.skip=true\n")
    (library / ".gitignore").write_text("/target\n/class-path\n")
    run(library, "mvn", "-q", "test", "-Dmaven.test.failure.ignore")
    suites = [
        ElementTree.parse(report).getroot().attrib
        for report in library.glob("target/surefire-reports/TEST-*")
    ]
    suites.sort(key=lambda suite: -float(suite["time"].replace(",", "")))
    failing = [suite for suite in suites[SLOWEST:] if int(suite["failures"]) + int(suite["errors"])]
    left_out = sorted(suite["name"].replace(".", "/") + ".java" for suite in suites[:SLOWEST] + failing)
    (library / ".mvn/left-out").write_text("\n".join(left_out) + "\n")
    (library / ".mvn/maven.config").write_text("-Drat.skip=true\n-Dsurefire.excludesFile=.mvn/left-out\n")
    run(library, "mvn", "-q", "dependency:build-classpath", "-Dmdep.outputFile=class-path")
    return library


def is_tested(guard: Guard, library: Path, console: Path) -> bool:
    """Whether the file compiles without the guard, and a test named after its class then fails."""
    source, scratch = Path(guard.file), library.parent / "trial"
    package = source.parent.relative_to("src/main/java")
    left_out = read(library / ".mvn/left-out").split()
    tests = [
        package / test.name for test in (library / "src/test/java" / package).glob(f"{source.stem}*Test.java")
    ]
    names = [
        f"--select-class={str(test)[:-5].replace('/', '.')}" for test in tests if str(test) not in left_out
    ]
    if not names:
        return False
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    text = read(library / source)
    (scratch / source.name).write_text(text[: guard.start] + text[guard.end :], encoding="latin-1")
    javac = ["javac", "-encoding", "ISO-8859-1", "-cp", "target/classes", "-d", str(scratch)]
    if run(library, *javac, scratch / source.name, check=False).returncode:
        return False
    class_path = f"{scratch}:target/classes:target/test-classes:{read(library / 'class-path')}:{console}"
    opens = [f"--add-opens=java.base/java.{name}=ALL-UNNAMED" for name in ("lang", "lang.reflect", "util")]
    java = [
        "timeout",
        "60",
        "java",
        "-ea",
        *opens,
        "-cp",
        class_path,
        "org.junit.platform.console.ConsoleLauncher",
    ]
    return run(library, *java, *names, check=False).returncode == 1


def draw(library: Path, seed: int, count: int) -> list[Guard]:
    drawn = library.parent / f"guards-{seed}-{count}.json"
    if not drawn.exists():
        guards = []
        for path in sorted(library.glob("src/main/java/**/*.java")):
            text = read(path)
            for match in GUARD.finditer(text):
                line = text.count("\n", 0, match.start()) + 1
                guards.append(
                    Guard(str(path.relative_to(library)), match.start(), match.end(), line, match[0])
                )
        random.Random(seed).shuffle(guards)
        console = download(CONSOLE, library.parent / "console")
        tested = (guard for guard in guards if is_tested(guard, library, console))
        drawn.write_text(json.dumps([asdict(next(tested)) for _ in range(count)], indent=1))
    return [Guard(**fields) for fields in json.loads(drawn.read_text())]


def repair(guard: Guard, library: Path, case: Path, aprd: Path, budget: int) -> str:
    shutil.rmtree(case, ignore_errors=True)
    shutil.copytree(library, case / "project", ignore=shutil.ignore_patterns("target", "class-path"))
    project, text = case / "project", read(library / guard.file)
    (project / guard.file).write_text(text[: guard.start] + text[guard.end :], encoding="latin-1")
    run(project, "git", "init")
    run(project, "git", "add", ".")
    run(project, "git", "-c", "user.name=aprd", "-c", "user.email=aprd@localhost", "commit", "-m", "Import")
    os.environ["APRD_HOME"] = str(case / "home")
    finished = run(project, aprd, "repair", "--json", "--budget", str(budget), check=False)
    if finished.returncode > 1:
        raise SystemExit(finished.stderr)
    shutil.rmtree(case / "home/projects")
    return finished.stdout


def describe(guard: Guard, answer: str) -> str:
    record = json.loads(answer)
    stages = record["stats"]["stage_ms"]
    searched = sum(millis for stage, millis in stages.items() if stage not in ("build", "confirm"))
    lines = [
        f"{Path(guard.file).name}:{guard.line}  {' '.join(guard.text.split())}",
        f"  {record['outcome']}, {searched / 1000:.0f} s of search",
    ]
    for patch in record["patches"]:
        lines.append(
            f"  {patch['status']} (found at {patch['found_after_ms'] / 1000:.0f} s): {patch['summary']}"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="a scratch folder outside the repository")
    parser.add_argument("--aprd", type=Path, help="the binary; without it the guards are only drawn")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--budget", type=int, default=120, help="seconds of search for each guard")
    options = parser.parse_args()
    library = prepare(options.folder.resolve())
    guards = draw(library, options.seed, options.count)
    repaired = 0
    for number, guard in enumerate(guards if options.aprd else []):
        case = library.parent / f"case-{options.seed}-{number}"
        answer = case / "repair.json"
        if not answer.exists():
            answer.write_text(repair(guard, library, case, options.aprd.resolve(), options.budget))
        repaired += json.loads(answer.read_text())["outcome"] == "repaired"
        print(describe(guard, answer.read_text()), flush=True)
    if options.aprd:
        print(f"{repaired} of {len(guards)} got a confirmed patch")


if __name__ == "__main__":
    main()
