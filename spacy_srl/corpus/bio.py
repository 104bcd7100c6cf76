"""BIO tags in JSON: a `Predictor`'s output, and Hugging Face's `conll2012_ontonotesv5`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import Malformed, quoted
from ..labels import VERB_LABELS, build_proposition, normalize_label
from ..records import Proposition, Role, Sentence
from .json_fields import JsonDict, check_words, field, list_field, one_a_predicate, tree_field
from .report import Report
from .treebank import unescape_word

# The data set numbers its entity tags: 0 is `O`, and then come `B-` and `I-` of each of these.
_ENTITY_TYPES = (
    "PERSON NORP FAC ORG GPE LOC PRODUCT DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL "
    "EVENT WORK_OF_ART LAW LANGUAGE"
).split()
_ENTITY_OF_TAG: dict[int | str, str] = {0: "", "O": ""}
for _number, _type in enumerate(_ENTITY_TYPES, 1):
    _ENTITY_OF_TAG |= dict.fromkeys(
        (2 * _number - 1, 2 * _number, f"B-{_type}", f"I-{_type}"), _type
    )


def parse_bio(tags: Sequence[str]) -> list[Role]:
    """The spans of the tags. An `I-` that continues nothing starts one.

    >>> [role[:3] for role in parse_bio(["B-A0", "I-A0", "B-V", "O", "I-A1"])]
    [('ARG0', 0, 2), ('V', 2, 3), ('ARG1', 4, 5)]
    """
    spans: list[Role] = []
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        if not tag.startswith(("B-", "I-")):
            raise Malformed(f"{quoted(tag)} is not a tag such as 'B-ARG0', 'I-ARG0' or 'O'")
        label = normalize_label(tag[2:])
        continues = (
            tag[0] == "I" and spans and (spans[-1].label, spans[-1].end) == (label, position)
        )
        spans.append(Role(label, spans.pop().start if continues else position, position + 1))
    return spans


def predictor_sentence(fields: JsonDict) -> Sentence:
    """Read `{"words": [...], "verbs": [{"verb", "tags", "description", "roleset"}, ...]}`."""
    words = list_field(fields, "words", str) or []
    check_words(words)
    verbs = list_field(fields, "verbs", dict) or []
    propositions = (_predictor_proposition(verb, words) for verb in verbs)
    return Sentence(words, propositions=one_a_predicate(propositions, words))


def ontonotes_sentence(fields: JsonDict, document: str, report: Report, place: str) -> Sentence:
    """Read one of the `sentences` of a `conll2012_ontonotesv5` document."""
    words = [unescape_word(word) for word in list_field(fields, "words", str) or []]
    check_words(words)
    try:
        tree = tree_field(fields, "parse_tree", len(words))
    except Malformed as fault:
        # The data set leaves the brackets in words such as ":)" unescaped.
        report.drop("tree", "its brackets are malformed", f"{place}: {fault}")
        tree = None
    lemmas, senses, names = (
        list_field(fields, key, object, len(words)) or [None] * len(words)
        for key in ("predicate_lemmas", "predicate_framenet_ids", "named_entities")
    )
    propositions = []
    for frame in list_field(fields, "srl_frames", dict) or []:
        spans = _spans(frame, "frames", words)
        own = _verb_positions(spans)
        if not own:
            raise Malformed(f"the frame of {quoted(frame.get('verb'))} has no B-V tag")
        at = next((position for position in own if senses[position]), own[0])
        roleset = f"{lemmas[at]}.{senses[at]}" if lemmas[at] and senses[at] else ""
        propositions.append(build_proposition(at, roleset, spans, tree.tags[at] if tree else ""))
    return Sentence(
        words,
        propositions=one_a_predicate(propositions, words),
        tree=tree,
        entities=None if names[0] is None else [_entity_type(name) for name in names],
        document=document,
    )


def _spans(frame: JsonDict, key: str, words: list[str]) -> list[Role]:
    tags = list_field(frame, key, str, len(words))
    if tags is None:
        raise Malformed(f'a frame needs its BIO tags as "{key}": {quoted(frame)}')
    return parse_bio(tags)


def _verb_positions(spans: list[Role]) -> list[int]:
    verb = sorted(
        (span for span in spans if span.label in VERB_LABELS), key=lambda s: s.label != "V"
    )
    return [position for span in verb for position in range(span.start, span.end)]


def _predictor_proposition(frame: JsonDict, words: list[str]) -> Proposition:
    spans, verb = _spans(frame, "tags", words), field(frame, "verb", str)
    tagged = _verb_positions(spans)
    # AllenNLP's model sometimes leaves its verb untagged.
    untagged = [i for i, tag in enumerate(frame["tags"]) if tag == "O" and words[i] == verb]
    if not tagged and len(untagged) != 1:
        raise Malformed(f"the frame of {quoted(verb)} has no B-V tag")
    named = [i for i in tagged or untagged if verb is None or words[i] in (verb, *verb.split())]
    if not named:
        raise Malformed(f'"verb" is {quoted(verb)}, but B-V is on {quoted(words[tagged[0]])}')
    description = field(frame, "description", str)
    if description and "".join(description.split()) != _packed_description(frame["tags"], words):
        raise Malformed(
            f'the "description" and "tags" of {quoted(words[named[0]])} disagree: delete the '
            "description, or save corrected descriptions one a line as a .frames file"
        )
    return build_proposition(named[0], field(frame, "roleset", str, ""), spans)


def _packed_description(tags: list[str], words: list[str]) -> str:
    """The description that the tags stand for, without white space."""
    shown = list(words)
    for span in parse_bio(tags):
        shown[span.start] = f"[{tags[span.start][2:]}:{shown[span.start]}"
        shown[span.end - 1] += "]"
    return "".join("".join(shown).split())


def _entity_type(tag: Any) -> str:
    if not isinstance(tag, (int, str)) or tag not in _ENTITY_OF_TAG:
        raise Malformed(f'{quoted(tag)} is not one of the "named_entities" of OntoNotes')
    return _ENTITY_OF_TAG[tag]
