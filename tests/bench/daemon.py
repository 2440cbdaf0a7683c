"""The shipped binary, with a daemon and a home of its own."""

import contextlib
import json
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from shell import Failure, run

Record = dict[str, Any]
SAMPLE_SECONDS = 0.5


@dataclass
class Daemon:
    binary: Path
    project: Path
    environment: dict[str, str]

    def aprd(self, *arguments: str | Path) -> str:
        return run(self.project, self.binary, *arguments, environment=self.environment).stdout

    def status(self) -> Record:
        status: Record = json.loads(self.aprd("status", "--json"))
        return status

    @property
    def home(self) -> Path:
        return Path(self.environment["APRD_HOME"])

    def process(self) -> psutil.Process:
        return psutil.Process(self.status()["daemon"]["pid"])

    def repair(self, *flags: str | Path) -> Record:
        """The record of `aprd repair`, with the peak of its memory added as `peak_mb`."""
        daemon, peak, output = self.process(), 0, self.home / "repair.json"
        with output.open("w") as stdout, (self.home / "repair.log").open("a") as stderr:
            command = [str(self.binary), "repair", "--json", *map(str, flags)]
            client = psutil.Popen(
                command, cwd=self.project, env=self.environment, stdout=stdout, stderr=stderr
            )
            while True:
                peak = max(peak, _resident_bytes(daemon) + _resident_bytes(client))
                with contextlib.suppress(psutil.TimeoutExpired):
                    client.wait(SAMPLE_SECONDS)
                    break
        record: Record = json.loads(output.read_text())
        if "error" in record:
            raise Failure(f"aprd failed in {self.project}: {record['error']['cause']}")
        return record | {"peak_mb": peak >> 20}

    def await_patch(self, number: int) -> Record:
        """The project's `number`th repair, once it has a patch or has ended."""
        while True:
            repairs = self.status()["repairs"]
            if len(repairs) < number:
                raise Failure(f"The build in {self.project} started no repair.")
            repair: Record = repairs[-number]
            if repair["patches"] or repair["outcome"] != "running":
                return repair
            time.sleep(SAMPLE_SECONDS)


def _resident_bytes(process: psutil.Process) -> int:
    """With all its descendants, less the project's own build. Shared pages count in each."""
    try:
        if any("classworlds" in word or "gradle-" in word for word in process.cmdline()):
            return 0
        return int(process.memory_info().rss) + sum(map(_resident_bytes, process.children()))
    except psutil.Error:
        return 0


@contextlib.contextmanager
def started(
    binary: Path, project: Path, paused: bool = True, variables: dict[str, str] | None = None
) -> Iterator[Daemon]:
    """Paused, it does what it is asked and no idle work, which would warm later runs or slow them."""
    home = project.with_name(f"{project.name}-aprd")
    shutil.rmtree(home, ignore_errors=True)
    # The downloads stay where they are, even for a user with another `HOME`.
    caches = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    downloads = {"APRD_CACHE": str(caches / "aprd")}
    daemon = Daemon(
        binary, project, downloads | dict(os.environ) | {"APRD_HOME": str(home)} | (variables or {})
    )
    daemon.aprd("start")
    try:
        if paused:
            daemon.aprd("pause")
        yield daemon
    finally:
        daemon.aprd("stop")
        shutil.rmtree(home / "projects", ignore_errors=True)
