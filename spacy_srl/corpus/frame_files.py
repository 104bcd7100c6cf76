"""PropBank's frame files: rolesets with their aliases, roles and annotated examples."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from ..errors import InputError, Malformed
from ..labels import build_proposition, in_text_order, normalize_label, overlap
from ..records import CORE, Role, Sentence
from .report import Report
from .sources import read_archive
from .treebank import unescape_word

# *, *trace*, *PRO*-1, [*T*-2], [*-1]-1, *?* and the null complementiser, *0* or [0].
_TRACE = re.compile(r"\[?\*(?:[A-Za-z0?]+\*)?(?:-\d+)?(?:\]+(?:-\d+)?)?|\[0\](?:-\d+)?")
_ANTECEDENT_END = re.compile(r"\]{1,3}-\d+$")
_EXAMPLE = re.compile(rb"<example\b(?:(?!<example\b).)*?</example>", re.DOTALL)
_AUXILIARY = re.compile("to|will|be|been|being|am|is|are|was|were|has|have|had", re.IGNORECASE)


class RoleDefinition(NamedTuple):
    number: str
    function: str
    description: str
    verbnet: str


class Example(NamedTuple):
    """A sentence with one labelled proposition. `source` is its `src` and its `name`."""

    source: str
    sentence: Sentence


class Roleset(NamedTuple):
    id: str
    name: str
    # Pairs of text and part of speech, such as ("giving", "n").
    aliases: tuple[tuple[str, str], ...]
    roles: tuple[RoleDefinition, ...]
    examples: tuple[Example, ...]
    # Its VerbNet classes, such as "get-13.5.1", and its FrameNet frames, such as "Commerce_buy".
    verbnet: tuple[str, ...] = ()
    framenet: tuple[str, ...] = ()


def find_frame_files(folder: Path) -> list[Path]:
    """The frame files in `folder`, or in a checkout or unpacked archive there. Maybe none."""
    places = (folder / "frames", folder, *sorted(folder.glob("*/frames")))
    return next((files for place in places if (files := sorted(place.glob("[!.]*.xml")))), [])


def is_frame_file(member: PurePosixPath) -> bool:
    """Whether a member of a propbank-frames archive is a frame file."""
    return member.match("frames/*.xml")


def read_frame_files(path: Path, report: Report | None = None) -> Iterator[Roleset]:
    """Yield the rolesets in a propbank-frames archive or in a folder of frame files."""
    if path.is_dir():
        files = {str(file): file.read_bytes() for file in find_frame_files(path)}
    else:
        members = read_archive(path, is_frame_file)
        files = {f"{path}:{name}": content for name, content in members}
    if not files:
        raise InputError(path, None, "holds no frame files (frames/*.xml)")
    for name in sorted(files):
        yield from parse_frame_file(name, report, content=files[name])


def parse_frame_file(
    path: Path | str, report: Report | None = None, *, content: bytes | None = None
) -> list[Roleset]:
    """The rolesets of one XML file, which is read from `path` unless `content` is given."""
    report = report or Report()
    root = _parse_xml(path, Path(path).read_bytes() if content is None else content, report)
    return [_roleset(element, path, report) for element in root.iterfind("predicate/roleset")]


def _parse_xml(path: Path | str, content: bytes, report: Report) -> ElementTree.Element:
    """Parse a file, if need be without its ill-formed examples: two published files have one."""

    def if_well_formed(example: re.Match[bytes]) -> bytes:
        try:
            ElementTree.fromstring(example[0])
        except ElementTree.ParseError:
            report.drop("example", "it is not well-formed XML", path)
            return b"\n" * example[0].count(b"\n")
        return example[0]

    try:
        try:
            return ElementTree.fromstring(content)
        except ElementTree.ParseError:
            return ElementTree.fromstring(_EXAMPLE.sub(if_well_formed, content))
    except ElementTree.ParseError as error:
        cause = f"not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(path, error.position[0], cause) from None
    except (LookupError, ValueError):
        raise InputError(path, 1, "declares an unknown encoding; save it as UTF-8") from None


def _roleset(element: ElementTree.Element, path: Path | str, report: Report) -> Roleset:
    identifier = element.get("id", "").strip()
    aliases = tuple(
        (text, alias.get("pos", ""))
        for alias in element.iterfind("aliases/alias")
        if (text := (alias.text or "").strip())
    )
    examples = []
    for example in element.iterfind("example"):
        try:
            sentence = _example_sentence(example, identifier)
        except Malformed as fault:
            report.drop("example", str(fault), f"{path}, {identifier}")
        else:
            source = f"{example.get('src', '')} {example.get('name', '')}".strip()
            examples.append(Example(source, sentence))
    roles = tuple(_role_definition(role) for role in element.iterfind("roles/role"))
    name = element.get("name", "").strip()
    links = _linked(element, "VerbNet"), _linked(element, "FrameNet")
    return Roleset(identifier, name, aliases, roles, tuple(examples), *links)


def _linked(roleset: ElementTree.Element, resource: str) -> tuple[str, ...]:
    """What a roleset or its roles link to, in the latest version of the resource that it names."""
    links = [link for link in roleset.iter() if link.get("resource") == resource]
    links = [link for link in links if link.get("class")]
    latest = max((link.get("version", "") for link in links), default="")
    names = [link.get("class", "") for link in links if link.get("version", "") == latest]
    # Releases before 3.4 list them on the aliases.
    for alias in roleset.iterfind("aliases/alias"):
        names += alias.get(resource.lower(), "").split()
    return tuple(dict.fromkeys(name.strip() for name in names if name.strip("- ")))


def _role_definition(role: ElementTree.Element) -> RoleDefinition:
    links = [link for link in role.iter("rolelink") if link.get("resource") == "VerbNet"]
    links.sort(key=lambda link: link.get("version", ""), reverse=True)
    # Releases before 3.4 have `vnrole` elements.
    names = [link.text for link in links] + [old.get("vntheta") for old in role.iter("vnrole")]
    return RoleDefinition(
        role.get("n", "").strip().upper(),
        role.get("f", "").strip().upper(),
        " ".join(role.get("descr", "").split()),
        next((name.strip() for name in names if name and name.strip()), ""),
    )


def _example_sentence(example: ElementTree.Element, roleset: str) -> Sentence:
    tokens = (example.findtext("text") or "").split()
    relation = example.find("propbank/rel")
    if relation is None or not tokens:
        raise Malformed("it has no marked predicate")
    words = _without_traces(tokens)
    # kept[i] is the new position of token i.
    kept = list(accumulate(map(bool, words), initial=0))

    verb = _positions(relation.get("relloc", "").split(), len(tokens))
    _check_text([tokens[position] for position in verb], relation)
    verb = [position for position in sorted(set(verb)) if words[position]]
    if not verb:
        raise Malformed("it has no marked predicate")
    predicate = max(verb, key=lambda position: _likeness(words[position], roleset))
    # Some examples mark "was priced" or "to cast", where the corpora mark only the verb.
    spans = [
        Role("V", kept[position], kept[position] + 1)
        for position in verb
        if position >= predicate or not _AUXILIARY.fullmatch(words[position])
    ]

    roles = []
    for argument in example.iterfind("propbank/arg"):
        if all(_TRACE.fullmatch(token) for token in (argument.text or "?").split()):
            continue
        first, last = _positions([argument.get("start", ""), argument.get("end", "")], len(tokens))
        _check_text(tokens[first : last + 1], argument)
        if kept[first] < kept[last + 1]:
            roles.append(
                Role(normalize_label(argument.get("type", "")), kept[first], kept[last + 1])
            )
    if example.find("propbank/arg") is None:
        raise Malformed("it has no arguments")
    spans += _with_continuations(roles)
    if overlap(spans):
        raise Malformed("its arguments overlap")

    proposition = build_proposition(kept[predicate], roleset, spans)
    return Sentence([word for word in words if word], propositions=[proposition])


def _without_traces(tokens: list[str]) -> list[str]:
    """Each token as a word, or "" for a trace. `[Mr. Dang]-1` loses its brackets and index."""
    words = ["" if _TRACE.fullmatch(token) else token for token in tokens]
    indices = {token.rpartition("-")[2].strip("]") for token in tokens if _TRACE.fullmatch(token)}
    opened = None
    for position, word in enumerate(words):
        if tokens[position].startswith("[") and word:
            opened = position
        if _ANTECEDENT_END.search(tokens[position]) and opened is not None:
            words[position] = _ANTECEDENT_END.sub("", word)
            words[opened], opened = words[opened].removeprefix("["), None
        elif (parts := word.rpartition("-"))[0].isalpha() and parts[2] in indices:
            words[position] = parts[0]
    return [unescape_word(word) for word in words]


def _positions(values: list[str], length: int) -> list[int]:
    if not all(re.fullmatch("[0-9]{1,6}", value) and int(value) < length for value in values):
        raise Malformed("an offset is missing or outside its text")
    return [int(value) for value in values]


def _check_text(tokens: list[str], element: ElementTree.Element) -> None:
    def letters(parts: list[str]) -> str:
        return "".join(_without_traces(parts)).lower()

    if letters(tokens) != letters((element.text or "").split()):
        raise Malformed("its offsets don't match its text")


def _with_continuations(roles: list[Role]) -> Iterator[Role]:
    seen = set()
    for role in in_text_order(dict.fromkeys(roles)):
        label = role.label.replace("R-C-", "R-")
        yield role._replace(label=f"C-{label}" if label in seen else label)
        if CORE.fullmatch(label):
            seen.add(label)


def _likeness(word: str, roleset: str) -> tuple[bool, bool]:
    """Ranks the predicate's tokens, so that it is "capacitate" in "to capacitate"."""
    word = word.lower()
    return word[:3] == re.split(r"[_.]", roleset)[0][:3], not _AUXILIARY.fullmatch(word)
