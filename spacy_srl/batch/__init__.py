"""Labeling corpora: files -> records -> parcels of them -> workers -> formats -> outputs."""
