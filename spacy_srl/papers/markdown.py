"""Markdown tables in which each of our figures has the paper's beside it, in brackets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from scipy.stats import chi2_contingency

from ..scoring import Counts

# The level of the chi-square test, as in Pradhan et al.
SIGNIFICANCE = 0.05


def table(title: str, header: str, rows: Iterable[Sequence[str]], note: str = "") -> str:
    """`header` has commas between its columns. The first column is text, and the rest figures."""
    names = header.split(", ")
    lines = [names, ["---", *["--:"] * (len(names) - 1)], *rows]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join(filter(None, [f"### {title}", note, body]))


def beside(ours: float, published: float | None = None, star: str = "") -> str:
    """Our figure, and the paper's if it has one."""
    return f"{star}{ours:.1f}" + ("" if published is None else f" ({published:.1f})")


def prf(counts: Counts, published: Sequence[float] = (), star: str = "") -> list[str]:
    """The cells for precision, recall and F1."""
    precision, recall, f1 = published or (None, None, None)
    return [beside(counts.p, precision), beside(counts.r, recall), beside(counts.f, f1, star)]


def significant(new: Counts, old: Counts) -> str:
    """A star if `new` is better by a chi-square test of correct against wrong."""
    cells = [[counts.correct, counts.excess + counts.missed] for counts in (new, old)]
    if new.f <= old.f or not all(map(any, zip(*cells, strict=True))):
        return ""
    return "\\*" if chi2_contingency(cells).pvalue < SIGNIFICANCE else ""
