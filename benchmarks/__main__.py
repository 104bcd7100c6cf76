"""Speed and memory beside BERT-base and en_core_web_sm, on one core. Needs Linux and torch."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

from .measuring import pin


def main() -> None:
    # Before the numeric libraries load, since they size their thread pools then.
    pin(1)
    from .commits import compare
    from .sections import SECTIONS
    from .workload import Workload

    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a gold corpus, in any format")
    parser.add_argument("--only", nargs="*", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    parser.add_argument("--against", metavar="COMMIT", help="also compare with this commit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        load = Workload(options.corpus, options.scale, Path(scratch))
        for name in options.only:
            print(name, flush=True)
            start = time.perf_counter()
            SECTIONS[name](load)
            print(f"  ({time.perf_counter() - start:.0f} s)")
        if options.against:
            print(f"against {options.against}", flush=True)
            compare(load, options.against)


if __name__ == "__main__":
    main()
