"""Rerunning the experiments of both papers: `python -m spacy_srl.papers`."""
