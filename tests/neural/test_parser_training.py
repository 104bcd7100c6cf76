"""Training, distilling and exporting a tiny parser, and its agreement with stock benepar."""

import random
from dataclasses import replace

import numpy as np
import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, SAMPLE, roles

from spacy_srl.corpus import read_corpus
from spacy_srl.corpus.treebank import parse_trees
from spacy_srl.records import Sentence
from spacy_srl.syntax.parser import Parser, read_parser_folder

benepar = pytest.importorskip("benepar")

import torch  # noqa: E402
import transformers  # noqa: E402

from spacy_srl.neural import (  # noqa: E402
    commands,
    loop,  # noqa: E402
    open_text,
    sampling,
)
from spacy_srl.neural.batches import gold_batches  # noqa: E402
from spacy_srl.neural.held_out import HeldOut  # noqa: E402
from spacy_srl.neural.network import Network  # noqa: E402
from spacy_srl.neural.objective import Pass, probabilities, progress_scores  # noqa: E402

TRAIN = SAMPLE / "train.jsonl"
GOLD = list(read_corpus(TRAIN))
# The tiny vocabulary spells new words letter by letter, and we read 8 sub-words a word at most.
NEW = [s for s in read_corpus(SAMPLE / "dev.jsonl") if max(map(len, s.words)) <= 8]
PLAIN = [Sentence(sentence.words) for sentence in GOLD + NEW]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a random tiny `encoder`, a `parser` trained from it, and its exports."""
    folder = tmp_path_factory.mktemp("neural")
    words = sorted({word.lower() for sentence in GOLD for word in sentence.words})
    letters = [prefix + letter for prefix in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz"]
    vocabulary = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    config = transformers.BertConfig(len(vocabulary), 64, 1, 2, intermediate_size=64)
    transformers.BertModel(config).save_pretrained(folder / "encoder")
    encoder = str(folder / "encoder")
    commands.train(
        TRAIN, TRAIN, folder / "parser", encoder=encoder, epochs=100, words=120, rate=3e-3
    )
    commands.export(folder / "parser", folder / "float", int8=False)
    commands.export(folder / "parser", folder / "int8")
    return folder


def exported(path):
    return Parser(read_parser_folder(path)[0])


def scores_of(path):
    network = Network.load(path)
    return progress_scores(network, gold_batches(network, GOLD, 500, random.Random(0)))


def test_training_learns_every_task(folder):
    assert min(scores_of(folder / "parser").values()) > 85


def test_the_export_agrees_with_stock_benepar(folder):
    stock = benepar.Parser(str(folder / "parser"))
    inputs = [benepar.InputSentence(s.words, [True] * len(s.words)) for s in PLAIN]
    expected = [next(parse_trees([str(tree)])).plain() for tree in stock.parse_sents(inputs)]
    assert exported(folder / "float").read(PLAIN).forest.trees() == expected
    rounded = exported(folder / "int8").read(PLAIN).forest.trees()
    assert np.mean([a == b for a, b in zip(rounded, expected, strict=True)]) > 0.9


def test_the_exported_role_head_agrees_with_torch(folder):
    network = Network.load(folder / "parser")
    (batch,) = gold_batches(network, GOLD[:1], 500, random.Random(0))
    with torch.no_grad():
        expected = Pass(network, batch).arguments(batch)
    reading = exported(folder / "float").read(PLAIN[:5])
    found = reading.propose(batch["positions"].numpy(), batch["rolesets"].numpy())
    assert np.array_equal(found.starts, network.starts[expected.spans])
    np.testing.assert_allclose(np.exp(found.labels), probabilities(expected.labels), atol=1e-4)


def with_benepar(path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": str(path)})
    nlp.add_pipe("srl_svm")
    return nlp


def test_trees_are_taken_from_the_stock_component(folder, nlp):
    stock = with_benepar(folder / "parser")
    known = "The baker sold the neighbours a warm loaf on Monday."
    doc = stock(f"Oh. {known}")
    assert roles(doc, "sold") == roles(nlp(known), "sold")
    # The tiny parser misreads a new sentence, and the arguments follow its tree, not our own.
    doc = stock(AWARD)
    nodes = {span.text for span in next(doc.sents)._.constituents}
    assert not {text for _, text in AWARD_ROLES} <= nodes
    assert {text for _, text in roles(doc, "gave")} <= nodes


def test_a_student_learns_from_the_teacher_s_labels(folder):
    (folder / "passages").mkdir()
    (folder / "passages" / "a.txt").write_text("\n".join(" ".join(s.words) for s in PLAIN))
    commands.shard(folder / "passages", folder / "shards", [SAMPLE / "dev.jsonl"])
    assert len((folder / "shards" / "000.txt").read_text().splitlines()) == len(GOLD)
    encoder = str(folder / "encoder")
    commands.teach(folder / "parser", folder / "shards", folder / "taught", encoder, words=120)
    commands.distil(
        folder / "parser", folder / "taught", TRAIN, folder / "student", encoder, 60, 3e-3
    )
    assert min(scores_of(folder / "student").values()) > 75


def test_an_interrupted_run_ends_like_an_unbroken_one(folder, monkeypatch, tmp_path):
    def run(name):
        network = Network.load(folder / "parser")
        loop.train(network, batches, [], tmp_path / name, 1e-3)
        return torch.cat([parameter.flatten() for parameter in network.parameters()])

    def loss_until_the_third_batch(network, batch):
        if torch.equal(batch["ids"], batches[2]["ids"]):
            raise KeyboardInterrupt
        return loss(network, batch)

    batches = list(gold_batches(Network.load(folder / "parser"), GOLD, 120, random.Random(0)))
    unbroken, loss = run("unbroken"), loop.loss
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "loss", loss_until_the_third_batch)
        run("resumed")
    assert (tmp_path / "resumed.checkpoint").exists()
    torch.testing.assert_close(run("resumed"), unbroken)


def test_held_out_text_is_recognised_however_it_is_cut():
    long = "We do n't know why the old ferry left the harbour so early ."
    held_out = HeldOut(Sentence(text.split()) for text in (long, "The soup is cold .", "Thanks ."))
    assert held_out.repeats("Sadly we don't know why the old ferry left us".split())
    passages = ["the soup is cold! Thanks. The soup is warm?"]
    kept = [s.rstrip(" .") for s in open_text.cut_sentences(passages, held_out)]
    assert kept == ["Thanks", "The soup is warm ?"]


def test_the_sampler_s_forward_pass_is_gpt_2_s():
    sampler = object.__new__(sampling.Sampler)
    sampler.device = torch.device("cpu")
    config = transformers.GPT2Config(50, 16, 8, 2, 2, initializer_range=0.5)
    sampler.model = transformers.GPT2LMHeadModel(config).eval()
    ids, cache = torch.arange(15).reshape(3, 5), torch.empty(2, 2, 6, 5, 4)
    with torch.no_grad():
        sampler._next_scores(ids[:, :4], cache, 0)
        found = sampler._next_scores(ids[:, 4:], cache, 4)
        torch.testing.assert_close(found, sampler.model(ids).logits[:, -1])


def test_a_parser_needs_trees(tmp_path):
    from spacy_srl.corpus.jsonl import write_jsonl

    write_jsonl([replace(sentence, tree=None) for sentence in GOLD], tmp_path / "flat.jsonl")
    with pytest.raises(ValueError, match="no sentence with a tree"):
        commands.train(tmp_path / "flat.jsonl", TRAIN, tmp_path / "parser")
