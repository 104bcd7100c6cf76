"""How many processes or threads a job may use."""

from __future__ import annotations


def allowed_cpus(wanted: int = 0) -> int:
    """`wanted`, or for 0 every CPU, but no more than the affinity and a container's quota allow."""
    if wanted == 1:
        return 1
    # Importing joblib would slow the start of every single-threaded run.
    from joblib import cpu_count

    return min(wanted or cpu_count(), cpu_count())
