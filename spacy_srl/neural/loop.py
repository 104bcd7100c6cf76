"""The training loop: seeded, resumable, and on a GPU where there is one."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from tqdm import tqdm

from ..errors import ModelError
from ..util.files import replacing
from .batches import Batch, to_device
from .network import Network
from .objective import loss, progress_scores

CHECKPOINT_SECONDS = 240
HEAD_RATE = 1e-3
WARM_UP = 0.06


def best_device() -> torch.device:
    # cuDNN's attention plans anew for every batch shape, and ours all differ.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> AbstractContextManager:
    """bfloat16 on hardware that has it. Emulating it is slower than float32."""
    if device.type == "cuda":
        supported = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        supported = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=supported)


def train(
    network: Network, batches: Sequence[Batch], dev: Sequence[Batch], folder: Path, rate: float
) -> None:
    """Take one step a batch and save to `folder`. An interrupted run goes on from its checkpoint.

    Args:
        rate: The encoder's peak learning rate.
    """
    device = best_device()
    network.to(device)
    dev = [to_device(batch, device) for batch in dev]
    encoder = set(network.parser.pretrained_model.parameters())
    groups = [
        {"params": [p for p in network.parameters() if p in encoder], "lr": rate},
        {"params": [p for p in network.parameters() if p not in encoder], "lr": HEAD_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint = folder.with_name(f"{folder.name}.checkpoint")
    steps = len(batches)
    first = _resume(checkpoint, network, optimizer, steps)
    saved_at = time.monotonic()
    network.train()
    for step in tqdm(range(first, steps), "Training", steps, initial=first, mininterval=5):
        # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
        torch.manual_seed(step)
        share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
        for group, peak in zip(optimizer.param_groups, (rate, HEAD_RATE), strict=True):
            group["lr"] = peak * share
        batch = to_device(batches[step], device)
        with half_precision(device):
            value = loss(network, batch) / batch["last"].numel()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if dev and (step + 1) * 10 // steps > step * 10 // steps:
            with half_precision(device):
                scores = progress_scores(network.eval(), dev)
            tqdm.write(f"step {step + 1}: loss {value.item():.3f}, dev {scores}")
            network.train()
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({**state, "done": step + 1, "steps": steps}, draft)
            saved_at = time.monotonic()
    network.cpu().eval().save(folder)
    checkpoint.unlink(missing_ok=True)


def _resume(checkpoint: Path, network: Network, optimizer: torch.optim.AdamW, steps: int) -> int:
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, "cpu", weights_only=True)
    if state["steps"] != steps:
        raise ModelError(f"{checkpoint} is from a run with other settings; delete it to start anew")
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return state["done"]
