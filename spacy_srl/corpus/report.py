"""An account of what a reader left out or changed, and why."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    """Counts by what happened and why, each with the first place where it did."""

    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    first_place: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def drop(self, unit: str, reason: str, place: object = "", count: int = 1) -> None:
        """Record that `count` of a `unit`, such as "sentence", were left out."""
        self._add(("Dropped", unit, reason), place, count)

    def mend(self, unit: str, reason: str, place: object = "") -> None:
        self._add(("Mended", unit, reason), place, 1)

    def dropped(self, unit: str) -> int:
        return sum(count for key, count in self.counts.items() if key[:2] == ("Dropped", unit))

    def lines(self) -> list[str]:
        lines = []
        for key, count in sorted(self.counts.items()):
            action, unit, reason = key
            place = f" (first: {self.first_place[key]})" if self.first_place[key] else ""
            lines.append(f"{action} {counted(count, unit)}: {reason}{place}")
        # Places quote names from the files, which must not steer a terminal.
        return [line if line.isprintable() else repr(line)[1:-1] for line in lines]

    def _add(self, key: tuple[str, str, str], place: object, count: int) -> None:
        if count:
            self.counts[key] += count
            self.first_place.setdefault(key, str(place))


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
