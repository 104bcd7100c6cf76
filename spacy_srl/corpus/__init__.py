"""Corpus files to Sentence records, and back. Only DocBins and raw text import spaCy."""

from .formats import read_corpus
from .report import Report

__all__ = ["Report", "read_corpus"]
