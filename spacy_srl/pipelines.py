"""The pipelines that the commands run."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language

from .component import SemanticRoleLabeler
from .errors import ModelError


def load_pipeline(model: Path | str | None = None) -> Language:
    """A saved pipeline whole, since its labeler may need its other components; or else a blank
    pipeline with the model in that folder, by default the bundled one."""
    if model is not None and (Path(model) / "config.cfg").is_file():
        nlp = spacy.load(model)
        if not any(isinstance(pipe, SemanticRoleLabeler) for _, pipe in nlp.pipeline):
            raise ModelError(f"the pipeline {model} has no srl_svm component")
        return nlp
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm", config={"model": None if model is None else str(model)})
    return nlp


def labeler_of(nlp: Language) -> SemanticRoleLabeler:
    found = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticRoleLabeler)]
    return cast(SemanticRoleLabeler, found[-1])
