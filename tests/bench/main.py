"""The benchmarks' command line. `tests/bench/run` sets its variables and calls it."""

import argparse
import fnmatch
import os
import shlex
from pathlib import Path

import applications
import audit
import author
import cases
import fit
import flacoco
import learning
import mine
import speed
import verify
from repairs import AnyCase, Contestant, repair_all
from report import report
from results import Results
from shell import Failure, run

COMMANDS = {
    "repair": "repair the cases that have no result yet, and report",
    "report": "only report",
    "fit": "fit the ranking's weights to the tuning halves' results, and write them into the engine",
    "verify": "check that each case fails as it should, and that its fix passes the hidden tests",
    "flacoco": "have flacoco rank the reverted methods' lines, and report",
    "speed": "measure the speed figures; NAME picks some of: " + ", ".join(speed.MEASURES),
    "audit": "check warm verdicts against new JVMs",
    "adaptation": "adapt the model to each library, or to those NAMEd",
    "models": "give the same guards to the default model and a larger one, or to those NAMEd",
    "author": "have a local model rewrite and judge in the slips and bugs that the results miss",
    "mine": "find the reverted methods again, and rewrite cases.json",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        epilog="\n".join(f"{name:12}{what}" for name, what in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", nargs="?", default="repair", choices=COMMANDS)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="everyday, reverted, hard, quick, a kind, or a glob over ids"
    )
    parser.add_argument("--half", choices=("tuning", "reporting"), help="only the cases of this half")
    parser.add_argument("--results", type=Path, help="the folder of results to go on from")
    parser.add_argument("--old", type=Path, help="another aprd binary, which `repair` compares this one with")
    parser.add_argument(
        "--flags", default="", help="more flags for `aprd repair`, as in --flags='--only template'"
    )
    parser.add_argument("--model", default=author.MODEL, help="the model for `author`")
    return parser.parse_args()


def choose(work: Path, options: argparse.Namespace) -> list[AnyCase]:
    """The libraries and applications take turns, so that a run which stops early is still a fair sample."""

    def is_named(case: AnyCase, name: str) -> bool:
        names = {"everyday": True}
        if isinstance(case, cases.Case):
            names = {"reverted": True, "hard": case.hard, "quick": case.quick}
        return names.get(name, name == case.kind or fnmatch.fnmatch(case.id, name))

    by_origin: dict[str, list[AnyCase]] = {}
    known: list[AnyCase] = [*applications.load(), *cases.load(work)]
    for case in known:
        if options.half in (None, case.half) and any(is_named(case, name) for name in options.names or ["*"]):
            by_origin.setdefault(case.origin, []).append(case)
    if not by_origin:
        raise Failure(f"No case matches {' '.join(options.names)}. See cases.json and the folder everyday.")
    turns = [(turn, case) for own in by_origin.values() for turn, case in enumerate(own)]
    return [case for _, case in sorted(turns, key=lambda pair: pair[0])]


def main() -> None:
    options = parse()
    work, binary = Path(os.environ["APRD_BENCH_WORK"]).resolve(), Path(os.environ["APRD"]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    folder = options.results or work / "results"
    new, old, peer = (Results(folder / f"{name}.jsonl") for name in ("repairs", "old", "flacoco"))
    if options.command not in ("flacoco", "report", "fit", "mine", "verify"):
        run(work, binary, "model", "fetch", environment=os.environ | {"APRD_HOME": str(work / "home")})
    match options.command:
        case "mine":
            mine.mine(work)
        case "verify":
            verify.verify(work, choose(work, options))
        case "fit":
            fit.fit([case for case in choose(work, options) if case.half == "tuning"], new)
        case "speed":
            speed.measure(work, binary, options.names)
        case "audit":
            audit.audit(work, binary)
        case "adaptation":
            learning.adaptation(work, binary, options.names)
        case "author":
            author.measure(work, binary, options.model, choose(work, options), new)
        case "models":
            learning.compare_models(work, binary, options.names)
        case command:
            chosen, flags = choose(work, options), shlex.split(options.flags)
            if command == "repair":
                rivals = [Contestant(options.old.resolve(), old, flags)] if options.old else []
                repair_all(work, chosen, [Contestant(binary, new, flags), *rivals])
            elif command == "flacoco":
                flacoco.rank_all([case for case in chosen if isinstance(case, cases.Case)], peer)
            print(report(chosen, new, old, peer))


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        raise SystemExit(str(failure)) from None
