"""An account of what a reader left out or changed, and why."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Event(NamedTuple):
    """What happened, to what and why: "Dropped", "sentence", "it is malformed"."""

    action: str
    unit: str
    reason: str


@dataclass
class Report:
    """Counts by what happened and why, each with the first place where it did."""

    counts: Counter[Event] = field(default_factory=Counter)
    first_place: dict[Event, str] = field(default_factory=dict)

    def drop(self, unit: str, reason: str, place: object = "", count: int = 1) -> None:
        """Record that `count` of a `unit`, such as "sentence", were left out."""
        self._add(Event("Dropped", unit, reason), place, count)

    def mend(self, unit: str, reason: str, place: object = "") -> None:
        """Record that a unit was kept, but not quite as it was written."""
        self._add(Event("Mended", unit, reason), place, 1)

    def dropped(self, unit: str) -> int:
        """How many of a unit were left out, for any reason."""
        return sum(
            count
            for event, count in self.counts.items()
            if (event.action, event.unit) == ("Dropped", unit)
        )

    def lines(self, reason: str | None = None) -> list[str]:
        """A line for each kind of event, or only for those with this reason."""
        lines = []
        for event, count in sorted(self.counts.items()):
            if reason in (None, event.reason):
                place = f" (first: {self.first_place[event]})" if self.first_place[event] else ""
                lines.append(f"{event.action} {counted(count, event.unit)}: {event.reason}{place}")
        # Places quote names from the files, which must not steer a terminal.
        return [line if line.isprintable() else repr(line)[1:-1] for line in lines]

    def _add(self, event: Event, place: object, count: int) -> None:
        if count:
            self.counts[event] += count
            self.first_place.setdefault(event, str(place))


def counted(count: int, unit: str) -> str:
    """A count with its unit: "1 word", "1,200 words"."""
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
