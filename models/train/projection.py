"""Trains the dense encoder's projection with InfoNCE: `projection.py WORK TARGET`.

A buggy line has to pick its own (bug, fix) pair out of a batch, or another pair with the same edit.
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import normalize

STATE_SIZE, VECTOR_SIZE = 384, 128
BATCH, STEPS, TEMPERATURE = 1024, 400, 0.1


def train(work: Path, target: Path) -> None:
    torch.manual_seed(1)
    rows = torch.frombuffer(bytearray((work / "states.bin").read_bytes()), dtype=torch.float32)
    edits, lines, pairs = rows.view(-1, 1 + 2 * STATE_SIZE).split([1, STATE_SIZE, STATE_SIZE], dim=1)
    projection = torch.nn.init.orthogonal_(torch.empty(VECTOR_SIZE, STATE_SIZE)).requires_grad_()
    optimiser = torch.optim.Adam([projection], lr=2e-3)
    for step in range(STEPS):
        batch = torch.randperm(len(edits))[:BATCH]
        nearness = normalize(lines[batch] @ projection.T) @ normalize(pairs[batch] @ projection.T).T
        right = edits[batch] == edits[batch].T
        loss = -(((nearness / TEMPERATURE).log_softmax(1) * right).sum(1) / right.sum(1)).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step in (0, STEPS - 1):
            print(f"Step {step}: {loss.item():.3f}")
    save_file({"projection": projection.detach().half()}, target)


if __name__ == "__main__":
    train(Path(sys.argv[1]), Path(sys.argv[2]))
