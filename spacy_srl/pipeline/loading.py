"""The pipelines that the commands run."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import spacy
from confection import ConfigValidationError
from spacy.language import Language

from ..errors import InputError, ModelError
from .component import SemanticRoleLabeler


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
    """The pipeline's last `srl_svm` component."""
    found = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticRoleLabeler)]
    return found[-1]


def pipeline_from(config: Path | None) -> tuple[Language, dict[str, Any]]:
    """The pipeline that a config describes, and the settings for fitting its labeler."""
    if config is None:
        return load_pipeline(), {}
    try:
        nlp = spacy.util.load_model_from_config(spacy.util.load_config(config), auto_fill=True)
    except ConfigValidationError as error:
        raise InputError(config, None, " ".join(str(error).split())) from None
    if "srl_svm" not in nlp.pipe_factories.values():
        raise InputError(config, None, "has no srl_svm component")
    return nlp, nlp.config.interpolate()["initialize"]["components"].get(labeler_of(nlp).name, {})
