import json

import pytest
from corpus_strategies import SAMPLES

from spacy_srl.corpus import Report, read_corpus
from spacy_srl.errors import InputError
from spacy_srl.records import Proposition, Role

TEXT = "The cat saw the cat, and\u00a0 I don't mind."


@pytest.fixture
def read(tmp_path):
    def read(record, report=None):
        line = record if isinstance(record, str) else json.dumps(record)
        (tmp_path / "a.jsonl").write_text(f"\n{line}\n", "utf-8")
        return list(read_corpus(tmp_path / "a.jsonl", report))

    return read


def saw(arguments, predicate="saw", **fields):
    return {"text": TEXT, "frames": [{"predicate": predicate, "arguments": arguments}], **fields}


def placed(predicate, **offsets):
    return {"text": TEXT, "frames": [{"predicate": predicate, "arguments": {}, **offsets}]}


def test_quoted_words_characters_and_tokens():
    quoted, characters, tokens = read_corpus(SAMPLES / "own.jsonl")
    assert [role[:3] for role in quoted.propositions[0].roles] == [
        ("ARG0", 0, 2),
        ("ARG2", 3, 4),
        ("ARG1", 4, 6),
        ("ARGM-TMP", 6, 8),
    ]
    assert characters.propositions == [Proposition(1, "", (Role("ARG0", 0, 1), Role("ARG1", 2, 4)))]
    assert characters.spaces == [True, True, True, False, False]
    assert tokens.tree.tags == ("NNS", "VBP")


@pytest.mark.parametrize(
    ("arguments", "roles"),
    [
        ({"arg1": {"text": "cat", "occurrence": 2}}, [("ARG1", 4, 5)]),
        ({"AM-DIS": ["and I", "don't"]}, [("ARGM-DIS", 6, 8), ("ARGM-DIS", 8, 10)]),
        ([{"label": "SEER", "start": 0.0, "end": "8"}], [("SEER", 0, 2)]),
        ([{"label": "A1", "start_char": 26, "end_char": 27, "text": "I"}], [("ARG1", 7, 8)]),
        ([{"label": "A1", "spans": ["The", "mind"]}], [("ARG1", 0, 1), ("C-ARG1", 10, 11)]),
    ],
)
def test_ways_to_give_an_argument(read, arguments, roles):
    (sentence,) = read(saw(arguments))
    assert [role[:3] for role in sentence.propositions[0].roles] == roles


def test_particles_and_several_sentences(read):
    frames = [
        {"predicate": "gave up", "arguments": {"ARG0": "Al"}},
        {"predicate": "turned", "particles": ["down"], "arguments": {"ARG1": "it"}},
    ]
    first, second = read({"text": "Al gave up. She turned it down.", "frames": frames})
    assert first.propositions == [Proposition(1, "", (Role("ARG0", 0, 1),), (2,))]
    assert second.propositions == [Proposition(1, "", (Role("ARG1", 2, 3),), (3,))]


def test_a_long_run_stays_one_word(read):
    assert read({"text": "(" * 3000 + " end.", "frames": []})[0].words[1:] == ["end", "."]


def test_token_offsets_that_do_not_fit_are_reported(read):
    for start, notes in (11, 0), (10, 1):
        report = Report()
        line = placed("mind", start_char=34, end_char=38, start=start, end=start + 1)
        assert read(line, report)[0].propositions == [Proposition(10, "")]
        assert len(report.lines()) == notes


def test_a_head_that_is_a_word_is_no_position(read):
    line = {**saw({"A1": {"text": "1 cat", "head": "1"}}), "text": "saw 1 cat"}
    assert read(line)[0].propositions[0].roles == (Role("ARG1", 1, 3),)


def test_what_label_writes_is_read(cli, tmp_path):
    address = "https://example.org/" + "loaf/" * 30
    text = (
        f"Tom sold his bike.\n\n\n  Ann turned  the offer\ndown. She wrote to {address}, I think."
    )
    (tmp_path / "two.txt").write_text(text, "utf-8")
    assert cli("label", tmp_path / "two.txt", "-o", tmp_path / "two.jsonl")[0] == 0
    lines = (tmp_path / "two.jsonl").read_text("utf-8").splitlines()
    written = [frame for line in lines for frame in json.loads(line)["frames"]]
    report = Report()
    corpus = list(read_corpus(tmp_path / "two.jsonl", report))
    found = [(each.words, frame) for each in corpus for frame in each.propositions]
    assert len(found) >= 3 and not report.lines()
    for frame, (words, proposition) in zip(written, found, strict=True):
        assert words[proposition.predicate] in frame["predicate"].split()
        shown = "".join(word for role in proposition.roles for word in words[role.start : role.end])
        assert shown == "".join(" ".join(each["text"] for each in frame["arguments"]).split())


def test_exported_frames_read_back(read):
    import spacy

    from spacy_srl.corpus.docbin import sentences_to_doc
    from spacy_srl.frames import frames_of

    corpus = list(read_corpus(SAMPLES / "mill.gold_conll"))
    for sentence in corpus[0], corpus[2]:
        doc = sentences_to_doc(spacy.blank("en").vocab, [sentence])
        (again,) = read({"text": doc.text, "frames": [each.to_dict() for each in frames_of(doc)]})
        assert again.propositions == [each._replace(tag="") for each in sentence.propositions]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (saw({"ARG0": "cat"}), "2 times"),
        (saw({"ARG0": "ca"}), "not in the sentence"),
        (saw({"ARG0": {"start": 0, "end": 6}}), "cuts a word"),
        (saw({"ARG0": {"start": 0, "end": 3, "text": "cat"}}), "point at 'The'"),
        (saw({"ARG0": "The cat saw"}), "overlaps"),
        (saw({"ARG0": [0, 7]}), '"start"'),
        (saw({"ARG 0": "The"}), "not a label"),
        (saw({"A0": {"text": "The cat", "spans": ["The"]}}), "but its \"spans\" are 'The'"),
        (saw({"A0": {"start_char": 0, "end_char": 7, "spans": ["The"]}}), "point at 'The cat'"),
        (saw({"A0": {"text": "cat", "occurrence": 2, "start": 4, "end": 7}}), "disagree"),
        (saw({"A0": {"text": "The", "end_char": 3}}), "needs whole numbers"),
        (placed("saw", start_char=0, end_char=3), "predicate 'saw' point at 'The'"),
        (placed({"text": "saw"}, start=0, end=3), "point at 'The'"),
        (placed("saw", start_char=8, end_char=11) | {"start_char": 40}, "of the line, 40"),
        (
            placed("saw", start_char=8, end_char=11, start=0, end=1) | {"words": TEXT.split()},
            "point at 'The', but .* at 'saw'",
        ),
        (saw({}, predicate=2), "quote the words"),
        (saw(None), '"arguments"'),
        (saw({}, tree="(S (NN cat))"), '"tree" has 1 words'),
        (saw({}, lemmas=["a"]), "1 items for 12 words"),
        ({"words": ["a"], "frames": [{"predicate": 1, "arguments": []}]}, "no span of the 1"),
        ({"words": ["a"], "frames": [{"predicate": 0, "arguments": []}] * 2}, "two frames"),
        ({"words": ["a", ""], "frames": []}, "none of them empty"),
        ({"words": "a b", "frames": []}, "must be a list"),
        ({"text": TEXT, "frame": []}, 'needs "frames"'),
        ({"words": ["a"] * 60, "frames": [{"predicate": "a" * 60, "arguments": {}}]}, "over 50"),
        ('{"text": "a", "text": "b"}', "stands twice"),
        ('{"text": "\\ud800", "frames": []}', "surrogate"),
        ("[", "one whole"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
    ],
)
def test_mistakes_are_named(read, record, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(record)
    assert error.value.line == 2
