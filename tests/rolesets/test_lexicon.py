import pytest

from spacy_srl.corpus.frame_files import RoleDefinition, Roleset
from spacy_srl.records import Proposition, Sentence
from spacy_srl.rolesets.lexicon import Lexicon


def roleset(name, *aliases, roles="01"):
    definitions = tuple(RoleDefinition(number, "ppt", "", "") for number in roles)
    return Roleset(name, "", tuple(tuple(alias.split("/")) for alias in aliases), definitions, ())


LEXICON = Lexicon.from_frames(
    [
        roleset("hop.01", "hop/v", roles="1"),
        roleset("hope.01", "hope/v", "hopeful/j"),
        roleset("take.01", "take/v", roles="012"),
        roleset("take_off.07", "take_off/v"),
        roleset("act.02", "action/n"),
        roleset("organize.01", "organize/v"),
    ]
)


def names(lexicon, text):
    return [lexicon.rolesets[sense.roleset] for sense in lexicon.candidates(text.split(), 0)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hoped", ["hope.01"]),
        ("hopping", ["hop.01"]),
        ("hopeful", ["hope.01"]),
        ("took it", ["take.01"]),
        ("took it off", ["take.01", "take_off.07"]),
        ("actions", ["act.02"]),
        ("actioned", []),
        ("organised", ["organize.01"]),
    ],
)
def test_candidates(text, expected):
    assert names(LEXICON, text) == expected


def test_a_corpus_extends_a_copy():
    sentence = Sentence(["Zonked", "out"], propositions=[Proposition(0, "zonk_out.02", (), (1,))])
    extended = Lexicon.from_bytes(LEXICON.extended([sentence]).to_bytes())
    assert names(extended, "zonks right out") == ["zonk_out.02"]
    assert extended.rolesets[:-1] == LEXICON.rolesets
    assert names(LEXICON, "zonks right out") == []


def test_numbered_roles():
    found = [LEXICON.numbered_roles(name) for name in ("take.01", "hop.01", "new.01")]
    assert found == ["012", "1", ""]
