"""Trains a low-rank adapter on the prompts and their edits. A run that is stopped goes on from its checkpoint."""

import argparse
import itertools
import json
import random
import time
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

MODULES = ("q_proj", "k_proj", "v_proj", "o_proj", "down_proj")
RANK = 24
WARM_UP = 0.04
CHECKPOINT_SECONDS = 120

# A prompt's tokens, and its answer's.
Example = tuple[list[int], list[int]]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--examples", type=int, default=10_000)
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--rate", type=float, default=1e-3)
    return parser.parse_args()


def batches(options: argparse.Namespace) -> list[list[Example]]:
    """Examples of one length go together, so that little is padding."""
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    with (options.work / "prompts.jsonl").open() as lines:
        records = [json.loads(line) for line in itertools.islice(lines, options.examples)]
    prompts, answers = (
        tokenizer([record[part] for record in records], split_special_tokens=True).input_ids
        for part in ("prompt", "answer")
    )
    examples = sorted(zip(prompts, answers, strict=True), key=lambda pair: len(pair[0]) + len(pair[1]))
    grouped = [examples[start : start + options.batch] for start in range(0, len(examples), options.batch)]
    random.Random(1).shuffle(grouped)
    return grouped


def attach(model: torch.nn.Module) -> dict[str, Tensor]:
    """Gives each module an update that begins at nothing, under the names that aprd reads."""
    adapter: dict[str, Tensor] = {}
    for name, module in model.named_modules():
        if name.endswith(MODULES):
            down = torch.randn(module.in_features, RANK) / module.in_features**0.5
            up = torch.zeros(RANK, module.out_features)
            down, up = (weight.to(module.weight.device).requires_grad_() for weight in (down, up))
            module.register_forward_hook(lambda _, given, result, a=down, b=up: result + given[0] @ a @ b)
            adapter |= {f"{name}.down": down, f"{name}.up": up}
    return adapter


def answer_loss(model: torch.nn.Module, batch: list[Example]) -> Tensor:
    width = max(len(prompt) + len(answer) for prompt, answer in batch)
    tokens = torch.tensor([(prompt + answer + [0] * width)[:width] for prompt, answer in batch])
    asked = torch.tensor([([False] * len(p) + [True] * len(a) + [False] * width)[:width] for p, a in batch])
    tokens, asked = tokens.to(model.device), asked[:, 1:].to(model.device)
    states = model.model(tokens[:, :-1], use_cache=False).last_hidden_state
    return torch.nn.functional.cross_entropy(model.lm_head(states[asked]).float(), tokens[:, 1:][asked])


def train(options: argparse.Namespace) -> None:
    torch.manual_seed(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    # Without the processor's help, half precision is slower than full.
    halved = device == "cuda" or torch.cpu._is_avx512_bf16_supported()
    precision = torch.bfloat16 if halved else torch.float32
    # On a CPU, the fused kernel is the slower one for prompts this short.
    attention = "sdpa" if device == "cuda" else "eager"
    model = AutoModelForCausalLM.from_pretrained(
        options.model, dtype=precision, attn_implementation=attention
    )
    model = model.to(device)
    adapter, steps = attach(model.requires_grad_(False)), batches(options)
    optimiser = torch.optim.AdamW(adapter.values(), options.rate, betas=(0.9, 0.98), weight_decay=0.01)

    name = f"{Path(options.model).name}-{options.examples}-{options.batch}-{options.rate}"
    checkpoint, done = options.work / f"{name}.checkpoint", 0
    if checkpoint.exists():
        done, weights, state = torch.load(checkpoint, map_location=device)
        optimiser.load_state_dict(state)
        for key, weight in adapter.items():
            weight.data.copy_(weights[key])

    saved, losses, tokens = time.monotonic(), [], 0
    for step in range(done, len(steps)):
        share = (step + 0.5) / len(steps)
        optimiser.param_groups[0]["lr"] = options.rate * min(share / WARM_UP, 1 - share)
        with torch.autocast(device, torch.bfloat16, enabled=halved):
            loss = answer_loss(model, steps[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        tokens += sum(len(prompt) + len(answer) for prompt, answer in steps[step])
        if (seconds := time.monotonic() - saved) > CHECKPOINT_SECONDS or step + 1 == len(steps):
            torch.save((step + 1, adapter, optimiser.state_dict()), checkpoint.with_suffix(".draft"))
            checkpoint.with_suffix(".draft").replace(checkpoint)
            latest = sum(losses[-100:]) / len(losses[-100:])
            print(f"Step {step + 1} of {len(steps)}: loss {latest:.3f}, {tokens} tokens in {seconds:.0f} s")
            saved, losses, tokens = time.monotonic(), [], 0
    save_file({key: weight.detach().half().cpu() for key, weight in adapter.items()}, options.target)


if __name__ == "__main__":
    train(parse())
