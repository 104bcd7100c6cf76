"""spaCy's English tokenizer, for text that arrives outside any pipeline."""

from __future__ import annotations

from functools import cache
from typing import Any


@cache
def english_tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer
