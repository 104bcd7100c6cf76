import pytest
from labeled_trees import ANN, BIKE, TOM, VOCAB, clause, labeled
from spacy.tokens import Doc, DocBin

from spacy_srl.frames import load_propositions, store_propositions
from spacy_srl.records import Proposition, Role

with_and_without_tree = pytest.mark.parametrize("has_tree", [True, False])
VEGETABLES = "(NP (NP (NNS leeks)) (, ,) (NP (NNS beans)) (CC and) (NP (JJ red) (NNS onions)))"
FLAT = "(NP (NNS leeks) (, ,) (NNS beans) (CC and) (JJ red) (NNS onions))"
REPORT = clause(
    ANN,
    f"(VP (VBD said) (SBAR (IN that) (S {TOM} (VP (VBD had) (VP (VBN sold) {BIKE})))))",
)
REPORT_FRAMES = (
    "said say.01; ARG0 Ann; ARG1 that Tom had sold the bike",
    "had have.01",
    "sold sell.01; ARG0 Tom; ARG1 the bike",
)


def argument_of(phrase, has_tree=True):
    tree = clause("(NP (PRP We))", f"(VP (VBD saw) {phrase})")
    text = labeled(tree)[2:-1].text
    return labeled(tree, f"saw see.01; ARG1 {text}", has_tree=has_tree)._.srl[0].arguments[0]


@with_and_without_tree
@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        (BIKE, "bike"),
        (f"(PP (IN by) (NP (NP (DT the) (NN owner)) (PP (IN of) {BIKE})))", "owner"),
        ("(NP (DT the) (NN firm) (POS 's))", "firm"),
        ("(NP (NP (DT the) (NN firm) (POS 's)) (NN plan))", "plan"),
        (VEGETABLES, "leeks"),
    ],
)
def test_content_head(phrase, head, has_tree):
    assert argument_of(phrase, has_tree).content_head.text == head


def test_content_head_passes_over_amounts_and_double_prepositions():
    ships = "(NP (NP (NNS dozens)) (PP (IN of) (NP (NNS ships))))"
    assert argument_of(f"(PP (IN from) (PP (IN behind) {ships}))").content_head.text == "ships"


@with_and_without_tree
def test_a_clause_has_its_main_verb_and_its_frames(has_tree):
    said, _, sold = labeled(REPORT, *REPORT_FRAMES, has_tree=has_tree)._.srl
    assert said.get("ARG1").content_head.text == "sold"
    assert (said.get("ARG1").frames, said.get("ARG0").frames) == ([sold], [])


@with_and_without_tree
@pytest.mark.parametrize("phrase", [VEGETABLES, FLAT, f"(PP (IN with) {VEGETABLES})"])
def test_conjuncts(phrase, has_tree):
    found = argument_of(phrase, has_tree)
    assert [span.text for span in found.conjuncts] == ["leeks", "beans", "red onions"]
    assert [token.text for token in found.content_heads] == ["leeks", "beans", "onions"]


@pytest.mark.parametrize(
    "phrase",
    [
        BIKE,
        "(NP (JJ red) (CC and) (JJ blue) (NNS cars))",
        "(NP (NN oil) (CC and) (NN gas) (NNS prices))",
        "(NP (NNP Smith) (CC &) (NNP Sons))",
        f"(NP (NP (DT a) (NN bag)) (PP (IN of) {VEGETABLES}))",
    ],
)
def test_one_conjunct_where_the_argument_is_not_coordinated(phrase):
    found = argument_of(phrase)
    assert found.conjuncts == [found.span]


@with_and_without_tree
def test_verb_group(has_tree):
    tree = clause(BIKE, "(VP (VBZ has) (RB not) (VP (VBN been) (VP (VBG running))))")
    doc = labeled(tree, "running run.01; ARG1 the bike; ARGM-NEG not", has_tree=has_tree)
    assert doc._.srl[0].verb_group == "has not been running"


@pytest.mark.parametrize(
    ("tree", "group"),
    [
        (f"(TOP (SQ (MD Will) {ANN} (VP (VB sell) {BIKE}) (. ?)))", "Will sell"),
        (clause(ANN, "(VP (MD may) (VP (VP (VB buy)) (CC or) (VP (VB sell))))"), "may sell"),
        (clause(ANN, "(VP (VBZ has) (S (VP (TO to) (VP (VB sell)))))"), "has to sell"),
        (clause(ANN, "(VP (VBZ hopes) (S (VP (TO to) (VP (VB sell)))))"), "to sell"),
        (clause("(NP (PRP We))", f"(VP (VBP have) (CC and) (VBP sell) {BIKE})"), "sell"),
    ],
)
def test_verb_group_follows_the_tree(tree, group):
    assert labeled(tree, "sell sell.01")._.srl[0].verb_group == group


def test_a_span_knows_the_roles_that_it_fills():
    owner = f"(NP (NP (DT the) (NN owner)) (PP (IN of) {BIKE}))"
    tree = clause(f"(NP {ANN} (CC and) {TOM})", f"(VP (VBD spoke) (PP (IN to) {owner}))")
    doc = labeled(tree, "spoke speak.01; ARG0 Ann and Tom; ARG2 to the owner of the bike")
    filled = [[each.label for each in span._.srl_roles] for span in (doc[2], doc[5:7], doc[8:10])]
    assert filled == [["ARG0"], ["ARG2"], []]


def test_the_tree_survives_a_docbin_a_join_and_a_merge():
    doc = argument_of(VEGETABLES).frame.doc
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    joined = Doc.from_docs([Doc(VOCAB, ["Well", "."]), *DocBin().from_bytes(data).get_docs(VOCAB)])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[8:10])
    (frame,) = joined._.srl
    assert frame.proposition.parse is not None
    assert [head.text for head in frame.get("ARG1").content_heads][1:] == ["beans", "red onions"]


def test_a_merged_coordination_is_one_conjunct():
    doc = argument_of(VEGETABLES).frame.doc
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:7])
    assert [span.text for span in doc._.srl[0].get("ARG1").conjuncts] == [doc[2:4].text]


def test_words_need_not_be_adjacent_tokens():
    tree = clause(
        ANN, "(VP (MD shall) (RB not) (VP (VB sell) (NP (NNS pens) (CC or) (NNS ebooks))))"
    )
    (stored,) = load_propositions(labeled(tree, "sell sell.01; ARG0 Ann; ARG1 pens or ebooks"))
    words = ["Ann", "shall", "not", ":", "(a)", "lie", "(b)", "sell", "pens", "or", "ebooks", "."]
    doc = Doc(VOCAB, words)
    store_propositions(doc, [stored.moved([0, 1, 2, 7, 8, 9, 10, 11].__getitem__)])
    (frame,) = doc._.srl
    assert (frame.verb_group, frame.is_negated) == ("shall not sell", True)
    assert [span.text for span in frame.get("ARG1").conjuncts] == ["pens", "ebooks"]


@pytest.mark.parametrize(
    ("tokens", "last", "conjunct"),
    [(["co", "-", "ops "], 6, "co-ops"), (["`", "git ", "log", "` "], 6, "git log")],
)
def test_a_conjunct_has_all_the_tokens_of_its_words(tokens, last, conjunct):
    (stored,) = load_propositions(argument_of("(NP (NNS pens) (CC and) (NNS x))").frame.doc)
    words = ["We ", "saw ", "pens ", "and ", *tokens, "."]
    doc = Doc(VOCAB, [word.strip() for word in words], [word[-1] == " " for word in words])
    store_propositions(doc, [stored.moved([0, 1, 2, 3, last, len(doc) - 1].__getitem__)])
    assert [span.text for span in doc._.srl[0].get("ARG1").conjuncts] == ["pens", conjunct]


@pytest.mark.parametrize("lemma", ["", "re-elect"])
def test_a_predicate_of_several_tokens_keeps_its_spelling(lemma):
    doc = Doc(VOCAB, ["We", "re", "-", "elected", "her"], [True, False, False, True, False])
    roles = (Role("ARG0", 0, 1),)
    store_propositions(doc, [Proposition(3, "reelect.01", roles, (1, 2), "VBD", lemma)])
    (frame,) = doc._.srl
    assert (frame.predicate_text, frame.verb_group) == ("re-elected", "re-elected")
    assert frame.lemma == "reelect"


@pytest.mark.parametrize(
    ("word", "roleset", "tag", "lemma"),
    [
        ("suspended", "suspension.03", "VBN", "suspend"),
        ("decisions", "decide.01", "NNS", "decision"),
        ("Left", "leave.11", "VBD", "leave"),
        ("hoping", "hope.01", "", "hope"),
    ],
)
def test_lemma_where_none_was_stored(word, roleset, tag, lemma):
    doc = Doc(VOCAB, [word])
    store_propositions(doc, [Proposition(0, roleset, tag=tag)])
    assert doc._.srl[0].lemma == lemma


def test_the_labeler_stores_trees_and_lemmas(nlp):
    (frame,) = nlp("She bought leeks, beans and red onions.")._.srl
    assert (frame.proposition.lemma, frame.syntax.tag_at(1)) == ("buy", "VBD")
    assert len(frame.get("ARG1").conjuncts) == 3
