"""Speed and memory, beside a BERT baseline. Run `python -m benchmarks --help`."""
