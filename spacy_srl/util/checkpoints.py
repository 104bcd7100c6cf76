"""Where an interrupted training run keeps its state."""

from __future__ import annotations

from pathlib import Path


def checkpoint_for(output: Path) -> Path:
    """The file beside the folder that the run will write."""
    output = output.resolve()
    return output.with_name(f"{output.name}.checkpoint")
