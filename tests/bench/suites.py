"""Chooses the test classes to leave out of a library's build."""

import contextlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from xml.etree import ElementTree

from releases import TESTS, Library
from shell import Failure, run
from trials import Hung, Trials

SUITE_SECONDS = 20
# A class that is still running after this long is among the slowest, so the build need not wait for it.
CLASS_SECONDS = 6
NETWORK = re.compile(
    r'new (?:Server)?Socket\(|InetAddress|(?:URL|URI|URI\.create)\(\s*"(?:https?|ftp)://|"https?://example\.'
)


@dataclass
class Suite:
    # The classes that stay, with their time in the library's own build.
    seconds: dict[str, float]
    # By reason: "network", "failing" as published, or "slow".
    left_out: dict[str, list[str]]


def trimmed(library: Library) -> Suite:
    saved = library.work / "suites" / f"{library.name}.json"
    if not saved.exists():
        saved.parent.mkdir(exist_ok=True)
        saved.write_text(json.dumps(asdict(_measure(library))))
    return Suite(**json.loads(saved.read_text()))


def _measure(library: Library) -> Suite:
    network, slow, failing, seconds = list[str](), list[str](), list[str](), dict[str, float]()
    with contextlib.closing(Trials(library, library.classes)) as trials:
        for source in sorted((library.folder / TESTS).rglob("*Test*.java")):
            name = ".".join(source.relative_to(library.folder / TESTS).with_suffix("").parts)
            if NETWORK.search(source.read_text("latin-1")):
                network.append(name)
                continue
            try:
                trials.failures(name, CLASS_SECONDS)
            except Hung:
                slow.append(name)

    build = library.work / "suites" / library.name
    while crashed := _crashing_classes(library, build, network + slow + failing):
        failing += crashed
    for report in sorted(build.glob("target/surefire-reports/TEST-*.xml")):
        suite = ElementTree.parse(report).getroot()
        name = suite.attrib["name"].split("$")[0]
        seconds[name] = seconds.get(name, 0.0) + float(suite.attrib["time"].replace(",", ""))
        if suite.find(".//failure") is not None or suite.find(".//error") is not None:
            failing.append(name)
    seconds = {name: time for name, time in seconds.items() if name not in failing}
    while sum(seconds.values()) > SUITE_SECONDS:
        slow.append(max(seconds, key=seconds.__getitem__))
        del seconds[slow[-1]]
    return Suite(seconds, {"network": network, "failing": sorted(set(failing)), "slow": sorted(slow)})


def _crashing_classes(library: Library, build: Path, left_out: list[str]) -> list[str]:
    """Runs the build, which leaves its reports. Returns the test classes that took their JVM down."""
    library.unpack(build, left_out)
    finished = run(
        build, "mvn", "--batch-mode", "--quiet", "test", "-Dmaven.test.failure.ignore", check=False
    )
    dumps = "".join(dump.read_text() for dump in build.glob("target/surefire-reports/*.dump"))
    crashed = sorted(set(re.findall(r"at ([\w.]+Test)\.", dumps)) - set(left_out))
    if finished.returncode and not crashed:
        raise Failure(f"The build in {build} fails:\n{finished.stdout[-3000:]}")
    return crashed
