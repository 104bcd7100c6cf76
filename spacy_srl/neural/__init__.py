"""Training and exporting the parser. Needs the `benepar` extra; labeling never imports it."""
