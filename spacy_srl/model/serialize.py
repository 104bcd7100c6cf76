"""A model as files: JSON, ONNX graphs and thinc's msgpack, none of which can hold code."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from zlib import crc32

from ..errors import ModelError, SrlError
from ..recipe import Recipe
from ..rolesets.lexicon import Lexicon
from ..svm.machine import load_weights
from ..syntax.parser import FILES
from ..util.files import replacing
from ..util.ownership import MODEL_INDEX as INDEX
from .srl_model import SrlModel

# In format 2, a parser may read letter case, and the role head may have a say beside the SVMs.
FORMAT = 2
READABLE_FORMATS = (1, 2)
_LEXICON = "parser/lexicon.json"
_TABLES = "svm/tables.json"


def to_files(model: SrlModel) -> dict[str, bytes]:
    """The model's files by name. Its parser is among them, so that no release can change it."""
    files = {f"parser/{name}": content for name, content in model.parser_files.items()}
    files |= {f"svm/{name}.bin": machine.to_bytes() for name, machine in model.machines.items()}
    files[_LEXICON] = model.lexicon.to_bytes()
    files[_TABLES] = json.dumps(model.labeler.tables).encode()
    checksums = {name: crc32(content) for name, content in sorted(files.items())}
    index = {"format": FORMAT, "recipe": asdict(model.recipe), "checksums": checksums}
    return files | {INDEX: json.dumps(index, indent=2).encode() + b"\n"}


def from_files(read: Callable[[str], bytes], place: Path | str) -> SrlModel:
    """Build a model from the files that `read` gives. Errors name `place`."""

    def checked(name: str) -> bytes:
        content = read(name)
        if crc32(content) != index["checksums"][name]:
            raise ValueError(f"{name} doesn't match its checksum")
        return content

    try:
        index = json.loads(read(INDEX))
        if index["format"] not in READABLE_FORMATS:
            raise ModelError(
                f"the model {place} has format {index['format']}, but this spacy_srl reads "
                f"formats up to {FORMAT}: upgrade spacy_srl"
            )
        model = SrlModel(
            Recipe.from_config(index["recipe"]),
            {name: checked(f"parser/{name}") for name in FILES},
            Lexicon.from_bytes(checked(_LEXICON)),
        )
        model.labeler.tables = json.loads(checked(_TABLES))
        for name, machine in model.machines.items():
            load_weights(machine, checked(f"svm/{name}.bin"))
    except ModelError:
        raise
    except SrlError as error:
        raise ModelError(f"the model {place} can't be loaded: {error}") from None
    except FileNotFoundError as error:
        raise ModelError(f"the model {place} is damaged: {error.filename} is missing") from None
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise ModelError(f"the model {place} is damaged: {INDEX} is not JSON") from None
    except (LookupError, TypeError) as error:
        raise ModelError(f"the model {place} is damaged: {INDEX} lacks {error}") from None
    except ValueError as error:
        raise ModelError(f"the model {place} is damaged: {error}") from None
    return model


def save_model(model: SrlModel, folder: Path) -> None:
    """Write a model's folder. An existing one may hold nothing but an earlier model."""
    with replacing(folder) as draft:
        for name, content in to_files(model).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)


def load_model(path: Path) -> SrlModel:
    """Load a model's folder, or the one in a saved pipeline."""
    folder = model_folder(path)
    return from_files(lambda name: (folder / name).read_bytes(), folder)


def model_folder(path: Path) -> Path:
    """`path` if it is a model's folder, or else the one such folder inside it."""
    if not path.is_dir():
        raise ModelError(f"the model {path} is missing: there is no such folder")
    found = [path / INDEX] if (path / INDEX).exists() else sorted(path.glob(f"*/{INDEX}"))
    if not found:
        raise ModelError(f"{path} holds no srl_svm model: {INDEX} is missing")
    if len(found) > 1:
        raise ModelError(f"{path} holds several models; name one, such as {found[0].parent}")
    return found[0].parent
