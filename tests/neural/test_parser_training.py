"""Training, distilling and exporting a tiny parser, and its agreement with stock benepar."""

import random
from dataclasses import replace

import numpy as np
import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, ROOT, SAMPLE, roles
from tokenizers import ByteLevelBPETokenizer, Tokenizer

from spacy_srl.corpus import read_corpus
from spacy_srl.corpus.treebank import parse_trees
from spacy_srl.errors import ModelError
from spacy_srl.records import Sentence
from spacy_srl.syntax.parser import Parser, read_parser_folder

benepar = pytest.importorskip("benepar")

import torch  # noqa: E402
import transformers  # noqa: E402

from spacy_srl.neural import commands, loop, refining, sampling  # noqa: E402
from spacy_srl.neural.batches import gold_batches  # noqa: E402
from spacy_srl.neural.from_onnx import restore_network  # noqa: E402
from spacy_srl.neural.network import Network  # noqa: E402
from spacy_srl.neural.objective import Pass, probabilities, progress_scores  # noqa: E402
from spacy_srl.neural.to_onnx import exported_files  # noqa: E402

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
        loop.train(network, batches, loop.Rates(1e-3), tmp_path / f"{name}.checkpoint")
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
    batches[0]["roles"][0, 2] += 1
    with pytest.raises(ModelError, match="other labels or settings"):
        run("resumed")


def test_the_sampler_continues_its_prompts(tmp_path):
    bytes_ = ByteLevelBPETokenizer()
    bytes_.train_from_iterator(["."], vocab_size=256, special_tokens=["<|endoftext|>"])
    tokenizer = transformers.GPT2TokenizerFast(tokenizer_object=Tokenizer.from_str(bytes_.to_str()))
    tokenizer.save_pretrained(tmp_path)
    config = transformers.GPT2Config(len(tokenizer), 128, 8, 1, 2, eos_token_id=0, bos_token_id=0)
    torch.manual_seed(0)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    sampler = sampling.Sampler(str(tmp_path), [GOLD])
    passages = sampler.sample(100, seed=1)
    assert passages and passages == sampler.sample(100, seed=1) != sampler.sample(100, seed=2)
    assert not any("baker" in passage or "endoftext" in passage for passage in passages)


@pytest.mark.parametrize("name", ["float", "int8"])
def test_an_export_loads_back_and_exports_the_same(folder, name):
    parser = read_parser_folder(folder / name)
    network = restore_network(*parser)
    assert exported_files(network, int8=name == "int8") == parser.files
    batches = gold_batches(network, GOLD, 500, random.Random(0))
    assert min(progress_scores(network, batches).values()) > 85


def test_a_parser_is_refined(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(refining, "general_sentences", lambda: GOLD[:5])
    held_out = [SAMPLE / "test.jsonl"]
    commands.refine(folder / "int8", TRAIN, TRAIN, tmp_path / "refined", held_out)
    assert Network.load(tmp_path / "refined").inventory.reads_case
    assert scores_of(tmp_path / "refined")["roles"] > 85


def test_layers_without_a_fixed_range_scale_each_row(folder):
    network = Network.load(folder / "parser")
    assert network.input_ranges
    network.input_ranges = {}
    trees = Parser(exported_files(network)).read(PLAIN).forest.trees()
    expected = exported(folder / "float").read(PLAIN).forest.trees()
    assert np.mean([a == b for a, b in zip(trees, expected, strict=True)]) > 0.9


def test_an_export_without_names_is_explained():
    with pytest.raises(ModelError, match="0.1.0.*export yours again"):
        restore_network(*read_parser_folder(ROOT / "tests" / "stored" / "model-1" / "parser"))


def test_a_parser_needs_trees(tmp_path):
    from spacy_srl.corpus.jsonl import write_jsonl

    write_jsonl([replace(sentence, tree=None) for sentence in GOLD], tmp_path / "flat.jsonl")
    with pytest.raises(ValueError, match="no sentence with a tree"):
        commands.train(tmp_path / "flat.jsonl", TRAIN, tmp_path / "parser")
