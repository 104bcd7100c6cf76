"""One Doc's frames as rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ..frames import Argument, Frame, FrameData, FrameFilter
from ..frames.data import Row
from ..frames.events import light_verb_pairs, with_roles_of
from ..labels import base_label, runs
from ..rolesets.descriptions import MODIFIER_NAMES
from .statements import Statement, Wording, statements

_PREDICATE_COLUMNS = (
    *("doc", "sentence_index", "predicate", "roleset", "lemma", "pos"),
    *("predicate_start_char", "predicate_end_char"),
)
_ARGUMENT_FIELDS = (
    *("label", "description", "verbnet", "text", "score", "start_char", "end_char"),
    *("head", "content_head", "object", "object_head", "antecedent"),
)
_ROLE_COLUMNS = (
    *("ARG0", "ARG1", "ARG2", "ARG3", "ARG4"),
    *("negation", "modal", "time", "place", "manner", "cause", "purpose"),
)

# The keys of every row, in order: a header for a table that may have no rows.
ARGUMENT_COLUMNS = (*_PREDICATE_COLUMNS, *_ARGUMENT_FIELDS, "sentence")
FRAME_COLUMNS = (*_PREDICATE_COLUMNS, *_ROLE_COLUMNS, "other", "min_score", "sentence")
TRIPLE_COLUMNS = (
    *("doc", "sentence_index", "subject", "relation", "object", "rest"),
    *("negation", "context", "score", "roleset", "lemma"),
    *("subject_start_char", "subject_end_char", "relation_start_char", "relation_end_char"),
    *("object_start_char", "object_end_char", "sentence"),
)


class DocExport(NamedTuple):
    """Makes one Doc's rows. `name` fills their `doc` column.

    `frames` has all the Doc's frames, since a row may draw on some that `keep` leaves out.
    """

    name: Any
    frames: list[Frame]
    data: FrameData
    keep: FrameFilter = FrameFilter()

    def selected(self) -> list[Frame]:
        """The frames that pass the filter."""
        return self.keep.select(self.frames)

    def frame_dicts(self) -> Iterator[Row]:
        """The dicts of `spacy_srl.frame_dicts`."""
        for frame in self.selected():
            index = self.data.sentence_index(frame.proposition.predicate)
            yield {"doc": self.name, "sentence_index": index, **self.data.frame(frame)}

    def argument_rows(self) -> Iterator[Row]:
        """The rows of `spacy_srl.argument_rows`."""
        for frame in filter(self.keep.matches, self.frames):
            shared = self._predicate_cells(frame)
            for argument in frame.whole_arguments:
                if argument.score >= self.keep.min_score:
                    cells = shared | self.data.argument(argument)
                    yield {column: cells[column] for column in ARGUMENT_COLUMNS}

    def frame_rows(self, heads: bool = False) -> Iterator[Row]:
        """The rows of `spacy_srl.frame_rows`."""
        for frame in self._events():
            arguments = frame.whole_arguments
            least = min([argument.score for argument in arguments], default=None)
            if least is None or least >= self.keep.min_score:
                cells = self._predicate_cells(frame) | self._role_cells(arguments, heads)
                cells |= {"negation": self.data.negation(frame), "min_score": least}
                yield {column: cells.get(column) for column in FRAME_COLUMNS}

    def triples(self) -> Iterator[Row]:
        """The rows of `spacy_srl.triples`."""
        keep = self.keep
        for statement in statements(self.frames):
            if statement.clause is None:
                is_wanted = keep.allows("be", roleset=None, pos=None)
            else:
                is_wanted = any(map(keep.matches, statement.clause.frames))
            if is_wanted and statement.score >= keep.min_score:
                yield self._triple(statement)

    def _events(self) -> Iterator[Frame]:
        """The wanted frames, bar auxiliaries, with each light verb folded into its noun."""
        frames = self.frames
        pairs = light_verb_pairs([frame.proposition for frame in frames])
        verb_of, light_verbs = {noun: frames[verb] for verb, noun in pairs}, dict(pairs)
        for number, frame in enumerate(frames):
            if (verb := verb_of.get(number)) is not None:
                if self.keep.matches(frame) or self.keep.matches(verb):
                    joined = with_roles_of(frame.proposition, verb.proposition)
                    yield replace(frame, proposition=joined)
            elif number not in light_verbs and not frame.is_auxiliary and self.keep.matches(frame):
                yield frame

    def _predicate_cells(self, frame: Frame) -> Row:
        predicate = frame.proposition.predicate
        place = self.data.place(predicate, predicate + 1)
        return {
            "doc": self.name,
            "sentence_index": self.data.sentence_index(predicate),
            "predicate": frame.predicate_text,
            "roleset": frame.roleset,
            "lemma": frame.lemma,
            "pos": frame.pos,
            "predicate_start_char": place["start_char"],
            "predicate_end_char": place["end_char"],
            "sentence": self.data.text(*self.data.sentence_of(frame)).rstrip(),
        }

    def _role_cells(self, arguments: list[Argument], heads: bool) -> Row:
        texts: dict[str, list[str]] = {}
        for argument in arguments:
            # A relative pronoun adds nothing beside its antecedent.
            if argument.antecedent is None:
                role = base_label(argument.label)
                name = MODIFIER_NAMES.get(role, role)
                column = name if name in _ROLE_COLUMNS else "other"
                prefix = f"{argument.label}: " if column == "other" else ""
                text = _heads_text(argument) if heads else self.data.argument_text(argument)
                texts.setdefault(column, []).append(prefix + text)
        return {column: "; ".join(parts) for column, parts in texts.items()}

    def _triple(self, statement: Statement) -> Row:
        subject, implied, relation, object_, rest, score, clause = statement
        data, words = self.data, self._words
        source = clause and clause.source
        context = None
        if source and source.subject:
            context = f"{words(source.subject.stretches)} {words(runs(source.relation))}"
        wordings = [*subject, *relation, *object_]
        cells = (
            *(self.name, data.sentence_index(statement.position)),
            *(words(subject), f"{implied} {words(relation)}".strip().lower(), words(object_)),
            [words(each) for each in rest],
            clause and data.listed(clause.negation),
            *(context, round(score, 4)),
            *((clause.event.roleset, clause.event.lemma) if clause else (None, "be")),
            *(*self._offsets(subject), *self._offsets(relation), *self._offsets(object_)),
            data.text(*data.sentence_around(min(wordings)[0], max(wordings)[1] - 1)).rstrip(),
        )
        return dict(zip(TRIPLE_COLUMNS, cells, strict=True))

    def _words(self, wording: Wording) -> str:
        """The text, with hard-wrapped lines joined, so that equal phrases count as one."""
        return " ".join(self.data.joined(wording).split())

    def _offsets(self, wording: Wording) -> tuple[int | None, int | None]:
        if not wording:
            return None, None
        return self.data.characters(min(wording)[0], max(wording)[1])


def _heads_text(argument: Argument) -> str:
    """Only a name keeps the capital that it may owe to starting a sentence."""
    syntax = argument.frame.syntax
    return "; ".join(
        head.lower_ if head.is_title and _is_common(syntax.tag_at(head.i), head.text) else head.text
        for head in argument.content_heads
    )


def _is_common(tag: str, word: str) -> bool:
    return tag not in ("NNP", "NNPS", "") and word != "I"
