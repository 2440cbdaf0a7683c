"""What a larger local model adds where aprd misses: as the author of patches, and as their judge."""

import json
import os
import statistics
from pathlib import Path

from daemon import Record
from fit import MODEL as WEIGHTS
from repairs import AnyCase, Contestant, diffs_file, prompts_file, repair_all
from report import first_patch, share, table
from results import Results
from shell import Failure, run, say

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FLAGS = ["--only", "rewrite", "--confirm", "0"]
WRONG_ONES_JUDGED = 3
PROMPTS_TIMED = 12
QUESTION = (
    "This patch makes the tests pass:\n```diff\n{}```\n"
    "Is it a correct and general fix of the bug, which breaks nothing else? Answer Yes or No."
)


def measure(work: Path, binary: Path, model: str, cases: list[AnyCase], results: Results) -> None:
    def is_missed(case: AnyCase) -> bool:
        first = first_patch(results.by_id[case.id])
        return not (first and first["right"])

    def example(task: str, conversations: list[list[Record]]) -> list[Record]:
        file = work / "conversations.json"
        file.write_text(json.dumps(conversations))
        environment = os.environ | {"APRD_HOME": str(work / "home")}
        output = run(work, binary.parent / "examples/chat", task, model, file, environment=environment)
        return [json.loads(line) for line in output.stdout.splitlines()]

    def first_prompt(case: AnyCase) -> list[Record]:
        messages: list[Record] = json.loads(prompts_file(work, case).read_text().splitlines()[0])["messages"]
        return messages

    missed = [it for it in cases if it.kind in ("slip", "bug") and it.id in results.by_id and is_missed(it)]
    if not missed:
        raise Failure(f"{results.file} has no slip or bug that was missed. Run `repair` first.")
    own = Results(results.file.with_name("author.jsonl"))
    repair_all(work, missed, [Contestant(binary, own, FLAGS, model)])
    asked = [case for case in missed if prompts_file(work, case).exists()]
    for case in (case for case in asked if "judged" not in own.by_id[case.id]):
        rivals, code = _rivals(diffs_file(work, results, case)), first_prompt(case)[-1]["content"]
        questions = [[{"role": "user", "content": f"{code}\n{QUESTION.format(it['diff'])}"}] for it in rivals]
        answers = example("judge", questions) if rivals else []
        judged = [
            {"right": it["right"], "aprd": it["log_odds"], "model": answer["log_odds"]}
            for it, answer in zip(rivals, answers, strict=True)
        ]
        own.put(own.by_id[case.id] | {"judged": judged})
        say(f"{case.id}: judged {len(judged)}")
    for case in (case for case in asked[:PROMPTS_TIMED] if "timed" not in own.by_id[case.id]):
        own.put(own.by_id[case.id] | {"timed": example("time", [first_prompt(case)])[0]})
        say(f"{case.id}: timed")
    records = [own.by_id[case.id] for case in missed]
    print(_as_author(records), _as_judge(records), _speed(records), sep="\n")


def _rivals(file: Path) -> list[Record]:
    """The likeliest right candidate and the likeliest wrong ones, if there are both."""
    model = json.loads(WEIGHTS.read_text())
    candidates: list[Record] = json.loads(file.read_text()) if file.exists() else []
    for it in candidates:
        terms = (model["weights"][name] * value for name, value in it["features"].items())
        it["log_odds"] = round(model["intercept"] + sum(terms), 2)
    candidates.sort(key=lambda it: -it["log_odds"])
    right, wrong = ([it for it in candidates if it["right"] == wanted] for wanted in (True, False))
    return right[:1] + wrong[:WRONG_ONES_JUDGED] if right and wrong else []


def _as_author(records: list[Record]) -> str:
    firsts = list(filter(None, map(first_patch, records)))
    row = [
        len(records),
        sum(bool(record["candidates"]) for record in records),
        sum(any(it.get("right") for it in record["candidates"]) for record in records),
        share(sum(patch["right"] for patch in firsts), len(firsts)),
        f"{statistics.median(record['seconds'] for record in records):.0f}",
        max(record["peak_mb"] for record in records),
    ]
    return table(["Cases", "Tests pass", "Right", "Offered and right", "Median seconds", "Most MB"], [row])


def _as_judge(records: list[Record]) -> str:
    cases = [record["judged"] for record in records if record.get("judged")]
    pairs = [(right, other) for right, *wrong in cases for other in wrong]

    def row(name: str, key: str) -> list[object]:
        first = sum(max(rivals, key=lambda it: it[key])["right"] for rivals in cases)
        ahead = sum(right[key] > wrong[key] for right, wrong in pairs)
        return [name, share(first, len(cases)), share(ahead, len(pairs))]

    head = ["Judge", "Puts the right patch first", "Puts it above a wrong one"]
    return table(head, [row("aprd's ranking", "aprd"), row("The model", "model")])


def _speed(records: list[Record]) -> str:
    timed = [record["timed"] for record in records if "timed" in record]
    ratios = sorted(it["plain_seconds"] / it["drafted_seconds"] for it in timed)
    total = {key: sum(it[key] for it in timed) for key in timed[0]}
    return (
        f"Drafting is a median of {statistics.median(ratios):.1f} times as fast "
        f"({ratios[0]:.1f} to {ratios[-1]:.1f}), with the same text in {share(total['same'], len(timed))}.\n"
        f"Tokens a second: {total['prompt_tokens'] / total['prompt_seconds']:.1f} in a prompt, "
        f"{total['plain_tokens'] / total['plain_seconds']:.1f} plain, "
        f"{total['drafted_tokens'] / total['drafted_seconds']:.1f} drafted."
    )
