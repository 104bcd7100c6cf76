"""JSON Lines: one sentence a line, for users' own labels. It holds all of a Sentence."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import Malformed, located, quoted
from ..labels import VERB_LABELS, build_proposition, normalize_label, overlap
from ..records import Proposition, Role, Sentence, Stretch
from ..text.sentences import sentence_starts
from ..util.files import replacing
from .bio import ontonotes_sentence, predictor_sentence
from .faults import Faults
from .json_fields import JsonDict, check_words, field, list_field, one_a_predicate, tree_field
from .locating import Locator, has_offsets, whole_number
from .report import Report
from .sources import open_for_writing, read_lines
from .splitting import split_sentence
from .treebank import format_tree

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# `item` turns the NumPy scalars of a labeler into plain numbers.
_encode = json.JSONEncoder(ensure_ascii=False, default=lambda scalar: scalar.item()).encode
_ONE_A_LINE = "write one whole {...} a line, with no list around them"
_NEEDS_FRAMES = 'needs "frames"; write [] for a sentence with no predicate'
_PIECES_TO_QUOTE = 3
_MAX_PREDICATE_WORDS = 50
_INNER_POSITIONS = ("head", "object_start", "object_head")


def sentence_to_dict(sentence: Sentence) -> JsonDict:
    """The object of one line, without the keys that are unknown."""
    fields = {
        "document": sentence.document or None,
        "words": sentence.words,
        "spaces": sentence.spaces,
        "lemmas": sentence.lemmas,
        "entities": sentence.entities,
        "tree": format_tree(sentence.tree, sentence.words) if sentence.tree else None,
        "frames": [_frame_to_dict(proposition) for proposition in sentence.propositions],
    }
    return {key: value for key, value in fields.items() if value is not None}


def _frame_to_dict(proposition: Proposition) -> JsonDict:
    # The labeler's own tree and lemma are no part of a corpus.
    frame = _without_defaults(proposition._replace(lemma="", parse=None))
    frame.pop("roles", None)
    return {**frame, "arguments": [_without_defaults(role) for role in proposition.roles]}


def _without_defaults(record: Proposition | Role) -> JsonDict:
    defaults = record._field_defaults
    return {key: value for key, value in record._asdict().items() if value != defaults.get(key)}


def write_jsonl(sentences: Iterable[Sentence], path: Path) -> None:
    """Write a sentence a line."""
    with replacing(path) as draft, open_for_writing(draft) as file:
        for sentence in sentences:
            file.write(_encode(sentence_to_dict(sentence)) + "\n")


def read_jsonl(path: Path, report: Report | None = None) -> Iterator[Sentence]:
    """Yield the sentences. A fault stops the reading, unless it is in a sentence of OntoNotes."""
    report = report or Report()
    with Faults(path, report) as faults:
        for number, line in read_lines(path):
            # Files that were joined with `cat` keep their byte-order marks.
            if line := line.lstrip("\ufeff").rstrip():
                with located(path, number):
                    fields, place = decode_record(line), f"{path}, line {number}"
                    if "frames" in fields:
                        yield from _sentences(fields, report, place)
                    elif "verbs" in fields:
                        yield predictor_sentence(fields)
                    else:
                        document = field(fields, "document_id", str, "")
                        for each in _ontonotes_parts(fields):
                            with faults.unit_at(number):
                                yield ontonotes_sentence(each, document, report, place)


def decode_record(line: str) -> JsonDict:
    """The object on a line. Raises Malformed for anything else, and for a repeated key."""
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


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> JsonDict:
    fields: JsonDict = {}
    for key, value in pairs:
        if key in fields:
            raise Malformed(f"the key {quoted(key)} stands twice; give a repeated role a list")
        fields[key] = value
    return fields


def _ontonotes_parts(fields: JsonDict) -> list[JsonDict]:
    """The sentences of a line that is a whole document, or one sentence of it."""
    parts = field(fields, "sentences", list) or [fields]
    if not all(isinstance(part, dict) and "srl_frames" in part for part in parts):
        raise Malformed(_NEEDS_FRAMES)
    return parts


def _sentences(fields: JsonDict, report: Report, place: str) -> list[Sentence]:
    """One sentence, or as many as its raw text holds."""
    given_words, text = list_field(fields, "words", str), field(fields, "text", str)
    frames = field(fields, "frames", list)
    if given_words is None and text is None:
        raise Malformed('needs "words" or "text"')
    if frames is None:
        raise Malformed(_NEEDS_FRAMES)
    locator = Locator(given_words, text, whole_number(fields.get("start_char")) or 0)
    words = locator.words
    if given_words is None and not words and not frames:
        report.drop("line", "its text is empty", place)
        return []
    check_words(words)
    document = fields.get("document")
    sentence = Sentence(
        words,
        list_field(fields, "spaces", bool, len(words)) or locator.spaces,
        one_a_predicate((_proposition(frame, locator) for frame in frames), words),
        tree_field(fields, "tree", len(words)),
        list_field(fields, "lemmas", str, len(words)),
        list_field(fields, "entities", str, len(words)),
        "" if document is None else str(document),
    )
    if locator.has_other_tokens:
        report.mend("line", 'its "start" and "end" don\'t fit, so "start_char" is used', place)
    if given_words or sentence.tree:
        return [sentence]
    return split_sentence(sentence, sentence_starts(words, sentence.spaces or []))


def _proposition(frame: Any, locator: Locator) -> Proposition:
    if not isinstance(frame, dict) or None in (frame.get("predicate"), frame.get("arguments")):
        raise Malformed(f'a frame needs "predicate" and "arguments": {quoted(frame)}')
    verb = _verb(frame, locator)
    predicate = verb[0].start
    spans = verb + [
        role
        for label, place in _arguments(frame)
        for role in _roles(label, place, locator, predicate)
    ]
    own_words = sum(span.end - span.start for span in spans if span.label in VERB_LABELS)
    if own_words > _MAX_PREDICATE_WORDS:
        raise Malformed(f"a predicate and its particles have over {_MAX_PREDICATE_WORDS} words")
    roleset, tag = field(frame, "roleset", str, ""), field(frame, "tag", str, "")
    proposition = build_proposition(predicate, roleset, spans, tag)
    own = [Role("V", i, i + 1) for i in (predicate, *proposition.particles)]
    if pair := overlap([*proposition.roles, *own]):
        first, second = (f"{role.label} {locator.quote(role.start, role.end)}" for role in pair)
        raise Malformed(f"{first} overlaps {second}")
    return proposition


def _verb(frame: JsonDict, locator: Locator) -> list[Role]:
    """The `V` span, and then the particles. Offsets beside "predicate" must point at it."""
    named = frame["predicate"]
    particles = [locator.find(each) for each in field(frame, "particles", list, [])]
    if has_offsets(frame):
        verb = locator.find({**frame, "text": None})
        if isinstance(named, str):
            # The labeler names a phrasal verb whole, and gives the offsets of its first word.
            agrees = locator.spells([verb], named) or locator.spells([verb, *particles], named)
        else:
            agrees = locator.find(named) == verb
        if not agrees:
            found = locator.quote(*verb)
            raise Malformed(f"the offsets of the predicate {quoted(named)} point at {found}")
    else:
        verb = locator.find({**frame, "text": named} if isinstance(named, str) else named)
    return [Role("V", *verb), *(Role("C-V", *particle) for particle in particles)]


def _arguments(frame: JsonDict) -> Iterator[tuple[str, Any]]:
    """Pairs of label and place, from `{label: place}` or from a list of labelled places."""
    if isinstance(frame["arguments"], dict):
        for label, places in frame["arguments"].items():
            for place in places if isinstance(places, list) else [places]:
                if isinstance(places, list) and not isinstance(place, (str, dict)):
                    raise Malformed(f'write {quoted(places)} as {{"start": ..., "end": ...}}')
                yield label, place
        return
    for argument in field(frame, "arguments", list):
        if not isinstance(argument, dict) or not field(argument, "label", str):
            raise Malformed(f'an argument needs a "label": {quoted(argument)}')
        yield argument["label"], argument


def _roles(label: str, place: Any, locator: Locator, predicate: int) -> Iterator[Role]:
    label = normalize_label(label.strip())
    details = place if isinstance(place, dict) else {}
    score = details.get("score", 1.0)
    if isinstance(score, bool) or not isinstance(score, (int, float)) or not 0 <= score <= 1:
        raise Malformed(f'"score" must be a number from 0 to 1, not {quoted(score)}')
    avoid = predicate if label != "V" else -1
    listed = field(details, "spans", list)
    pieces = sorted(locator.find(piece, avoid) for piece in listed or [place])
    if listed:
        _check_spans(label, details, pieces, locator)
    # In the labeler's output these are words, such as "3", and not positions.
    inner = {key: details.get(key) for key in _INNER_POSITIONS}
    positions = {key: whole_number(i) for key, i in inner.items() if not isinstance(i, str)}
    for index, (start, end) in enumerate(pieces):
        known = {key: i for key, i in positions.items() if i is not None and start <= i < end}
        yield Role(f"C-{label}" if index else label, start, end, score, **known)


def _check_spans(label: str, argument: JsonDict, pieces: list[Stretch], locator: Locator) -> None:
    """An argument's own text and offsets must be those of its "spans"."""
    text, whole = field(argument, "text", str), (pieces[0][0], pieces[-1][1])
    if text is not None and not locator.spells(pieces, text):
        given = f'the "text" {quoted(text)}'
    elif has_offsets(argument) and (own := locator.find({**argument, "text": None})) != whole:
        given = f"offsets that point at {locator.quote(*own)}"
    else:
        return
    found = " and ".join(locator.quote(*piece) for piece in pieces[:_PIECES_TO_QUOTE])
    raise Malformed(
        f'{label} has {given}, but its "spans" are {found}: correct both, or delete one of them'
    )
