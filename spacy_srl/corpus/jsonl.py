"""JSON Lines: one sentence a line, for users' own labels. It holds all of a Sentence."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import Malformed, located, quoted
from ..labels import VERB_LABELS, build_proposition, normalize_label, overlap
from ..records import Proposition, Role, Sentence, Tree
from ..util.files import replacing
from .locating import Locator, whole_number
from .sources import MAX_SENTENCE_WORDS, open_for_writing, read_lines
from .splitting import split_sentence
from .treebank import format_tree, parse_trees

Record = dict[str, Any]

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# `item` turns the NumPy scalars of a labeler into plain numbers.
_encode = json.JSONEncoder(ensure_ascii=False, default=lambda scalar: scalar.item()).encode
_ONE_A_LINE = "write one whole {...} a line, with no list around them"
_MAX_PREDICATE_WORDS = 50
_KIND_NAMES = {str: "a string", list: "a list", bool: "true or false"}


def sentence_to_dict(sentence: Sentence) -> dict[str, Any]:
    record = {
        "document": sentence.document or None,
        "words": sentence.words,
        "spaces": sentence.spaces,
        "lemmas": sentence.lemmas,
        "entities": sentence.entities,
        "tree": format_tree(sentence.tree, sentence.words) if sentence.tree else None,
        "frames": [_frame_to_dict(proposition) for proposition in sentence.propositions],
    }
    return {key: value for key, value in record.items() if value is not None}


def _frame_to_dict(proposition: Proposition) -> dict[str, Any]:
    frame = _without_defaults(proposition)
    frame.pop("roles", None)
    return {**frame, "arguments": [_without_defaults(role) for role in proposition.roles]}


def _without_defaults(record: Proposition | Role) -> dict[str, Any]:
    defaults = record._field_defaults
    return {key: value for key, value in record._asdict().items() if value != defaults.get(key)}


def write_jsonl(sentences: Iterable[Sentence], path: Path) -> None:
    with replacing(path) as draft, open_for_writing(draft) as file:
        for sentence in sentences:
            file.write(_encode(sentence_to_dict(sentence)) + "\n")


def read_jsonl(path: Path) -> Iterator[Sentence]:
    for number, line in read_lines(path):
        if line.strip():
            with located(path, number):
                sentences = _sentences(decode_record(line))
            yield from sentences


def decode_record(line: str) -> Record:
    try:
        record = json.loads(line, object_pairs_hook=_without_repeated_keys)
        if _SURROGATE_ESCAPE.search(line):
            json.dumps(record, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at column {error.pos + 1}"
        raise Malformed(f"not JSON ({cause}): {_ONE_A_LINE}") from None
    except RecursionError:
        raise Malformed("the JSON is nested too deeply") from None
    except Malformed:
        raise
    except ValueError:
        raise Malformed("the JSON holds half of a surrogate pair, or a huge number") from None
    if not isinstance(record, dict):
        raise Malformed(f"not a JSON object: {_ONE_A_LINE}")
    return record


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        if key in record:
            raise Malformed(f"the key {quoted(key)} stands twice; give a repeated role a list")
        record[key] = value
    return record


def _field(record: Record, key: str, kind: type, default: Any = None) -> Any:
    value = record.get(key)
    if value is not None and not isinstance(value, kind):
        raise Malformed(f'"{key}" must be {_KIND_NAMES[kind]}, not {quoted(value)}')
    return default if value is None else value


def _per_word(record: Record, key: str, kind: type, length: int | None = None) -> Any:
    values = _field(record, key, list)
    for value in values or ():
        if not isinstance(value, kind):
            raise Malformed(f'each of "{key}" must be {_KIND_NAMES[kind]}, not {quoted(value)}')
    if values is not None and length is not None and len(values) != length:
        raise Malformed(f'"{key}" has {len(values)} items for {length} words')
    return values


def _sentences(record: Record) -> list[Sentence]:
    """One sentence, or several where raw text holds several."""
    given_words, text = _per_word(record, "words", str), _field(record, "text", str)
    if given_words is None and text is None:
        raise Malformed('needs "words" or "text"')
    locator = Locator(given_words, text)
    words = locator.words
    if not all(words) or not 0 < len(words) <= MAX_SENTENCE_WORDS:
        raise Malformed(f"needs 1 to {MAX_SENTENCE_WORDS:,} words, none of them empty")
    frames = _field(record, "frames", list)
    if frames is None:
        raise Malformed('needs "frames"; write [] for a sentence with no predicate')
    tree = _tree(_field(record, "tree", str), len(words))
    propositions: dict[int, Proposition] = {}
    for frame in frames:
        proposition = _proposition(frame, locator)
        if proposition.predicate in propositions:
            raise Malformed(f"two frames have the predicate {quoted(words[proposition.predicate])}")
        propositions[proposition.predicate] = proposition
    document = record.get("document")
    sentence = Sentence(
        words,
        _per_word(record, "spaces", bool, len(words)) or locator.spaces,
        sorted(propositions.values()),
        tree,
        _per_word(record, "lemmas", str, len(words)),
        _per_word(record, "entities", str, len(words)),
        "" if document is None else str(document),
    )
    if given_words or tree:
        return [sentence]
    from ..text.sentences import sentence_starts

    return split_sentence(sentence, sentence_starts(words, sentence.spaces or []))


def _tree(brackets: str | None, length: int) -> Tree | None:
    if not brackets:
        return None
    trees = list(parse_trees([brackets]))
    if len(trees) != 1:
        raise Malformed(f'"tree" holds {len(trees)} trees')
    if len(trees[0].words) != length:
        raise Malformed(f'"tree" has {len(trees[0].words)} words, and the sentence {length}')
    return trees[0].plain()


def _proposition(frame: Any, locator: Locator) -> Proposition:
    if not isinstance(frame, dict) or None in (frame.get("predicate"), frame.get("arguments")):
        raise Malformed(f'a frame needs "predicate" and "arguments": {quoted(frame)}')
    place = frame["predicate"]
    if isinstance(place, str):
        # Offsets or an occurrence beside the word say which one is meant.
        place = frame if "start_char" in frame or "start" in frame else {**frame, "text": place}
    verb = [Role("V", *locator.find(place))]
    verb += [Role("C-V", *locator.find(each)) for each in _field(frame, "particles", list, [])]
    roles = [
        role for label, each in _arguments(frame) for role in _roles(label, each, locator, verb)
    ]
    own_words = sum(span.end - span.start for span in verb + roles if span.label in VERB_LABELS)
    if own_words > _MAX_PREDICATE_WORDS:
        raise Malformed(f"a predicate and its particles have over {_MAX_PREDICATE_WORDS} words")
    proposition = build_proposition(
        verb[0].start,
        _field(frame, "roleset", str, ""),
        verb + roles,
        _field(frame, "tag", str, ""),
    )
    own = [Role("V", i, i + 1) for i in (proposition.predicate, *proposition.particles)]
    if pair := overlap([*proposition.roles, *own]):
        first, second = (f"{role.label} {locator.quote(role.start, role.end)}" for role in pair)
        raise Malformed(f"{first} overlaps {second}")
    return proposition


def _arguments(frame: Record) -> Iterator[tuple[str, Any]]:
    """Pairs of label and place, from `{label: place}` or from a list of labelled places."""
    if isinstance(frame["arguments"], dict):
        for label, places in frame["arguments"].items():
            for place in places if isinstance(places, list) else [places]:
                if isinstance(places, list) and not isinstance(place, (str, dict)):
                    raise Malformed(f'write {quoted(places)} as {{"start": ..., "end": ...}}')
                yield label, place
        return
    for argument in _field(frame, "arguments", list):
        if not isinstance(argument, dict) or not _field(argument, "label", str):
            raise Malformed(f'an argument needs a "label": {quoted(argument)}')
        yield argument["label"], argument


def _roles(label: str, place: Any, locator: Locator, verb: list[Role]) -> Iterator[Role]:
    label = normalize_label(label.strip())
    details = place if isinstance(place, dict) else {}
    score = details.get("score", 1.0)
    if isinstance(score, bool) or not isinstance(score, (int, float)) or not 0 <= score <= 1:
        raise Malformed(f'"score" must be a number from 0 to 1, not {quoted(score)}')
    for index, piece in enumerate(_field(details, "spans", list) or [place]):
        start, end = locator.find(piece, avoid=verb[0].start if label != "V" else -1)
        inner = {key: whole_number(details.get(key)) for key in Role._fields[4:]}
        known = {key: i for key, i in inner.items() if i is not None and start <= i < end}
        yield Role(f"C-{label}" if index else label, start, end, score, **known)
