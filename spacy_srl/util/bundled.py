"""Where the package keeps its trained models."""

from pathlib import Path

BUNDLED = Path(__file__).parents[1] / "bundled"
