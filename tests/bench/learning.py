"""What adapting to a project gains, and what another model would."""

import json
import statistics
from pathlib import Path

import daemon
import guards
from daemon import Record
from releases import libraries
from report import table
from shell import commit_all

MODELS = ["HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"]
# No ranking weight was tuned on these guards.
GUARD_LIBRARIES, GUARDS_FROM_EACH, SEED = ("csv", "codec"), 5, 5
BUDGET = "30"


def adaptation(work: Path, binary: Path, names: list[str]) -> None:
    rows = []
    for library in (library for name, library in libraries(work).items() if name in (names or [name])):
        project = work / "cases" / "adaptation"
        library.unpack(project, [])
        commit_all(project)
        with daemon.started(binary, project) as aprd:
            lesson = json.loads(aprd.aprd("model", "adapt", "--json"))["adaptation"]
        nats = (f"{lesson[key]:.2f}" if lesson[key] else "" for key in ("before", "after"))
        rows.append([library.name, lesson["learnt_conditions"], lesson["held_out_conditions"], *nats])
    print(table(["Library", "Conditions learnt", "Held out", "Nats before", "After"], rows))


def compare_models(work: Path, binary: Path, names: list[str]) -> None:
    """Each model gets the same removed guards, and the same time, for predicate synthesis."""
    runs: dict[str, list[tuple[guards.Guard, Record]]] = {model: [] for model in names or MODELS}
    for library in (libraries(work)[name] for name in GUARD_LIBRARIES):
        for guard in guards.draw(library, SEED, GUARDS_FROM_EACH):
            project = work / "cases" / "models"
            guard.make_repository(library, project)
            print(guard.id, guard.text)
            for model, own in runs.items():
                with daemon.started(binary, project) as aprd:
                    aprd.aprd("model", "use", model)
                    tests = f"--test={Path(guard.file).stem}*Test"
                    repair = aprd.repair("--budget", BUDGET, "--confirm", "0", "--only", "predicate", tests)
                own.append((guard, repair))
                print(f"  {model}: {[patch['summary'] for patch in repair['patches']]}", flush=True)
    head = ["Model", "Screened", "Its condition first", "Among five", "Median seconds to screened", "Most MB"]
    print(table(head, (_row(model, own) for model, own in runs.items())))


def _row(model: str, runs: list[tuple[guards.Guard, Record]]) -> list[object]:
    def restores(guard: guards.Guard, patches: list[Record]) -> bool:
        header = guard.text[: guard.text.index(") {")] + ")"
        added = (line for patch in patches for line in patch["diff"].splitlines() if line.startswith("+"))
        return any(header in line for line in added)

    times = [repair["stats"]["first_screened_ms"] / 1000 for _, repair in runs if repair["patches"]]
    found = (sum(restores(guard, repair["patches"][:among]) for guard, repair in runs) for among in (1, 5))
    seconds = f"{statistics.median(times):.1f}" if times else ""
    return [model, f"{len(times)} of {len(runs)}", *found, seconds, max(run["peak_mb"] for _, run in runs)]
