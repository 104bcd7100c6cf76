"""The training loop: seeded, resumable, and on a GPU where there is one."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..errors import ModelError
from ..util.files import replacing
from ..util.progress import progress
from .batches import Batch, to_device
from .int8 import measure_input_ranges
from .network import Network
from .objective import loss, progress_scores

# A checkpoint is saved this often, or less where saving would take over that share of the time.
CHECKPOINT_SECONDS = 30
CHECKPOINT_SHARE = 0.03
WARM_UP = 0.06
REPORTS = 10
BATCHES_FOR_RANGES = 40


class Rates(NamedTuple):
    """Peak learning rates."""

    encoder: float
    heads: float = 1e-3


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def half_precision(device: torch.device) -> Iterator[None]:
    """bfloat16 on hardware that has it. Emulating it is slower than float32."""
    # Our batches all differ in shape, and the attention kernels left out plan anew for each.
    attention = [SDPBackend.MATH]
    if device.type == "cuda":
        supported = torch.cuda.is_bf16_supported(including_emulation=False)
        attention.append(SDPBackend.EFFICIENT_ATTENTION)
    else:
        supported = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.autocast(device.type, torch.bfloat16, enabled=supported), sdpa_kernel(attention):
        yield


def train(
    network: Network,
    batches: Sequence[Batch],
    rates: Rates,
    checkpoint: Path,
    dev: Sequence[Batch] = (),
    blend: float = 0.0,
) -> None:
    """Take one step a batch. An interrupted run goes on from `checkpoint`, which the caller
    deletes once the result is safe.

    Args:
        blend: The starting weights' share in the result. Such an average keeps most of what was
            learned, and wins back some of what was forgotten.
    """
    device = best_device()
    network.to(device).train()
    dev = [to_device(batch, device) for batch in dev]
    optimizer = _optimizer(network)
    starts = {weight: weight.detach().clone() for weight in network.parameters() if blend}
    steps, run = len(batches), _fingerprint(network, batches, rates)
    first = _resume(checkpoint, network, optimizer, run)
    next_save = time.monotonic() + CHECKPOINT_SECONDS
    bar = progress(range(first, steps), "Training", total=steps, initial=first, unit=" steps")
    for step in bar:
        # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
        torch.manual_seed(step)
        share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
        for group, peak in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = peak * share
        batch = to_device(batches[step], device)
        with half_precision(device):
            value = loss(network, batch) / batch["last"].numel()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if dev and (step + 1) * REPORTS // steps > step * REPORTS // steps:
            with half_precision(device):
                scores = progress_scores(network.eval(), dev)
            bar.write(f"step {step + 1}: loss {value.item():.3f}, dev {scores}")
            network.train()
        if (started := time.monotonic()) >= next_save:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(checkpoint) as draft:
                torch.save({**state, "done": step + 1, "run": run}, draft)
            saving = time.monotonic() - started
            next_save = started + max(CHECKPOINT_SECONDS, saving / CHECKPOINT_SHARE)
    for weight, start in starts.items():
        weight.data.lerp_(start, blend)
    sample = random.Random(0).sample(batches, min(steps, BATCHES_FOR_RANGES))
    measure_input_ranges(network, (to_device(batch, device) for batch in sample))
    network.cpu().eval()


def _optimizer(network: Network) -> torch.optim.AdamW:
    """One group for each of `Rates`."""
    encoder = set(network.parser.pretrained_model.parameters())
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in learning if parameter in encoder]},
        {"params": [parameter for parameter in learning if parameter not in encoder]},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _fingerprint(network: Network, batches: Sequence[Batch], rates: Rates) -> int:
    """A checksum of the settings, the text and the gold labels."""
    checksum = crc32(repr((len(batches), rates, network.inventory)).encode())
    for batch in {id(batch): batch for batch in batches}.values():
        # A teacher's labels may differ in their last digits from run to run.
        for name in ("ids",) if "is_taught" in batch else batch:
            checksum = crc32(batch[name].cpu().numpy().tobytes(), checksum)
    return checksum


def _resume(checkpoint: Path, network: Network, optimizer: torch.optim.AdamW, run: int) -> int:
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, "cpu", weights_only=True)
    if state.get("run") != run:
        raise ModelError(
            f"{checkpoint} is from a run with other labels or settings; delete it to start anew"
        )
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return state["done"]
