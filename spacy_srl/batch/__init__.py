"""Labeling corpora: files -> records -> chunks -> workers -> formatted bytes -> outputs."""
