"""`python -m spacy_srl.neural`: each step from the open corpora to an exported parser."""

from __future__ import annotations

import json
import random
import re
from itertools import chain
from pathlib import Path
from typing import Annotated
from zlib import crc32

import torch
import typer
from joblib import Parallel, delayed

from ..corpus import Report, read_corpus
from ..corpus.frame_files import read_frame_files
from ..corpus.jsonl import write_jsonl
from ..errors import InputError
from ..model.evaluation import HEAD_SHARES, calibrate
from ..model.serialize import to_files
from ..model.training import train_model
from ..recipe import Recipe
from ..records import Sentence
from ..rolesets.lexicon import Lexicon
from ..syntax.parser import read_parser_folder
from ..syntax.spans import MAX_WORDS
from ..util.bundled import BUNDLED
from ..util.checkpoints import checkpoint_for
from ..util.files import check_replaceable, replacing
from ..util.progress import progress
from . import loop, open_text, teaching
from .batches import Batch, example_batches, gold_batches, short_enough
from .from_onnx import restore_network
from .held_out import HeldOut
from .network import Inventory, Network
from .refining import Lessons
from .sampling import Sampler
from .to_onnx import export_parser

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SHARD_SENTENCES = 50_000
# A fixed number of parts keeps the shards the same for any number of jobs.
_CUTTING_PARTS = 16
# MASC and the Wall Street Journal, as the frames' examples name them.
_EVALUATION_SOURCES = r"(?i)\b(ula|masc)|wsj|nombank|wall street"
# The examples end at this share of a run, since the corpus's conventions are the ones to follow.
_EXAMPLES_END = 0.9
# The corpus prompts the sampler this many times as often as the examples do.
_CORPUS_PROMPTS = 3
_DEV_BATCH_WORDS = 3000
# In refining, the heads learn this many times as fast as the encoder.
_HEAD_FACTOR = 4
_REFINING_WORDS = 800
# People's text is not the treebank's, and the same scores are right this much less often there.
_DOUBT = 0.02
_ASSETS_HELP = "Holds model_labelled/ and the archives of its texts. Without it, they are left out."
AssetsOption = Annotated[Path | None, typer.Option(help=_ASSETS_HELP)]
_HELD_OUT_HELP = "A corpus, or a .txt file of sentences, that must not be learned."
HeldOutOption = Annotated[list[Path], typer.Option(help=_HELD_OUT_HELP)]
WordsOption = Annotated[int, typer.Option(help="Words in a batch.")]
RateOption = Annotated[float, typer.Option(help="The encoder's peak learning rate.")]


@app.command()
def prepare(frames: Path, train: Path, output: Path, held_out: HeldOutOption) -> None:
    """Write lexicon.json and examples.jsonl from PropBank's frame files."""
    check_replaceable(output, is_folder=True)
    report = Report()
    rolesets = list(read_frame_files(frames, report))
    unseen = HeldOut.from_paths(held_out)
    examples = []
    for source, sentence in chain.from_iterable(roleset.examples for roleset in rolesets):
        if re.search(_EVALUATION_SOURCES, source) or unseen.repeats(sentence.words):
            report.drop("example", "its text is from an evaluation corpus")
        else:
            examples.append(sentence)
    lexicon = Lexicon.from_frames(rolesets).extended(chain(read_corpus(train), examples))
    with replacing(output) as draft:
        draft.mkdir()
        lexicon.save(draft / "lexicon.json")
        write_jsonl(examples, draft / "examples.jsonl")
    typer.echo("\n".join([*report.lines(), f"Kept {len(examples):,} examples"]))


@app.command()
def train(
    corpus: Path,
    dev: Path,
    output: Path,
    frames: Annotated[Path | None, typer.Option(help="The output of `prepare`.")] = None,
    encoder: Annotated[str, typer.Option(help="A BERT or RoBERTa model.")] = SMALL_ENCODER,
    epochs: int = 10,
    example_epochs: Annotated[int, typer.Option(help="Passes over the frames' examples.")] = 0,
    words: WordsOption = 600,
    rate: RateOption = 2e-4,
    held_out: Annotated[list[Path] | None, typer.Option(help=_HELD_OUT_HELP)] = None,
) -> None:
    """Train a benepar parser, with its tagger and role head, on a corpus with trees."""
    check_replaceable(output, is_folder=True)
    torch.manual_seed(0)
    rng = random.Random(0)
    unseen = HeldOut.from_paths(held_out or ())
    sentences = unseen.without(_with_trees(corpus))
    lexicon = Lexicon.load(frames / "lexicon.json") if frames else Lexicon.from_frames([])
    inventory = Inventory.from_sentences(sentences)
    network = Network.from_encoder(encoder, inventory, lexicon.extended(sentences))
    batches = [b for _ in range(epochs) for b in gold_batches(network, sentences, words, rng)]
    if frames and example_epochs:
        examples = unseen.without(short_enough(read_corpus(frames / "examples.jsonl")))
        extra = [
            b for _ in range(example_epochs) for b in example_batches(network, examples, words, rng)
        ]
        timed = [(i / len(batches), b) for i, b in enumerate(batches)]
        timed += [(_EXAMPLES_END * i / len(extra), b) for i, b in enumerate(extra)]
        batches = [batch for _, batch in sorted(timed, key=lambda pair: pair[0])]
    _train(network, batches, loop.Rates(rate), dev, output)


@app.command()
def gather(frames: Path, output: Path) -> None:
    """Write the openly licensed corpora, and the frames' examples, as one passage a line."""
    examples = (" ".join(sentence.words) for sentence in read_corpus(frames / "examples.jsonl"))
    _write_lines([" ".join(p.split()) for p in chain(open_text.nltk_passages(), examples)], output)


@app.command()
def sample(
    corpus: Path,
    frames: Path,
    output: Path,
    model: str = "openai-community/gpt2",
    rounds: int = 100,
    size: Annotated[int, typer.Option(help="Continuations in a round.")] = 4096,
) -> None:
    """Sample passages that continue the corpus and the frames' examples, one file a round."""
    sentences = list(read_corpus(corpus))
    sampler = Sampler(
        model, [sentences] * _CORPUS_PROMPTS + [list(read_corpus(frames / "examples.jsonl"))]
    )
    for seed in progress(range(rounds), "Sampling"):
        if not (path := output / f"sample-{seed:03}.txt").exists():
            _write_lines(sampler.sample(size, seed), path)


@app.command()
def shard(passages: Path, output: Path, held_out: HeldOutOption, jobs: int = 1) -> None:
    """Cut a folder of passages into shuffled shards of distinct, tokenized sentences."""
    check_replaceable(output, is_folder=True)
    lines = [
        line
        for path in sorted(passages.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    unseen = HeldOut.from_paths(held_out)
    parts = Parallel(jobs)(
        delayed(open_text.cut_sentences)(lines[i::_CUTTING_PARTS], unseen)
        for i in range(_CUTTING_PARTS)
    )
    sentences = list(dict.fromkeys(chain.from_iterable(parts)))
    random.Random(0).shuffle(sentences)
    with replacing(output) as draft:
        for number, first in enumerate(range(0, len(sentences), SHARD_SENTENCES)):
            _write_lines(sentences[first : first + SHARD_SENTENCES], draft / f"{number:03}.txt")
    words = sum(sentence.count(" ") + 1 for sentence in sentences)
    typer.echo(f"Wrote {len(sentences):,} sentences of {words:,} words")


@app.command()
def teach(
    teacher: Path,
    shards: Path,
    output: Path,
    encoder: Annotated[str, typer.Option(help="The student's encoder.")] = SMALL_ENCODER,
    words: WordsOption = 20_000,
    jobs: int = 1,
) -> None:
    """Label each shard with the teacher. Shards that are done are skipped."""
    # The names carry a checksum, so that labels from another teacher or text don't count as done.
    settings = crc32((teacher / "role_head.bin").read_bytes() + f"{encoder} {words}".encode())
    targets = {
        output / f"{path.stem}-{crc32(path.read_bytes(), settings):08x}.bin": path
        for path in sorted(shards.glob("*.txt"))
    }
    for stale in set(output.glob("???-????????.bin")) - set(targets):
        stale.unlink()
    todo = [(path, target) for target, path in targets.items() if not target.exists()]
    Parallel(jobs)(
        delayed(teaching.label_shards)(teacher, encoder, todo[job::jobs], words)
        for job in range(jobs)
    )


@app.command()
def distil(
    teacher: Path,
    labels: Path,
    dev: Path,
    output: Path,
    encoder: Annotated[str, typer.Option(help="The same as for `teach`.")] = SMALL_ENCODER,
    epochs: int = 9,
    rate: RateOption = 5e-4,
) -> None:
    """Train a student on the teacher's labels."""
    check_replaceable(output, is_folder=True)
    torch.manual_seed(0)
    rng = random.Random(0)
    inventory = Inventory.from_dict(json.loads((teacher / "inventory.json").read_bytes()))
    network = Network.from_encoder(encoder, inventory, Lexicon.load(teacher / "lexicon.json"))
    # With this much text a small student underfits.
    network.drop_nothing()
    device = loop.best_device()
    taught = [
        batch
        for path in sorted(labels.glob("*.bin"))
        for batch in torch.load(path, device, weights_only=True)
    ]
    if not taught:
        raise InputError(labels, None, "holds no labels; run `teach` first")
    batches = [batch for _ in range(epochs) for batch in rng.sample(taught, len(taught))]
    _train(network, batches, loop.Rates(rate), dev, output)


@app.command()
def refine(
    parser: Path,
    corpus: Path,
    dev: Path,
    output: Path,
    held_out: HeldOutOption,
    assets: AssetsOption = None,
    epochs: Annotated[int, typer.Option(help="Passes over the corpus.")] = 2,
    labelled_epochs: Annotated[int, typer.Option(help="Over the package's sentences.")] = 1,
    public_epochs: Annotated[int, typer.Option(help="Over the sentences of --assets.")] = 2,
    rate: RateOption = 1.2e-4,
    blend: Annotated[float, typer.Option(help="The old weights' share in the result.")] = 0.25,
) -> None:
    """Train an exported parser further, with letter case, on a corpus with trees and on the
    model-labelled sentences."""
    check_replaceable(output, is_folder=True)
    rng = random.Random(0)
    lessons = Lessons.around(_with_trees(corpus), assets)
    files, lexicon = read_parser_folder(parser)
    network = restore_network(files, lexicon.extended(chain(*lessons)))
    network.read_case()
    network.keep_vocabulary()
    mixed = lessons.mixed((epochs, labelled_epochs, public_epochs), rng)
    sentences = HeldOut.from_paths(held_out).without(mixed)
    batches = list(gold_batches(network, sentences, _REFINING_WORDS, rng))
    rng.shuffle(batches)
    _train(network, batches, loop.Rates(rate, _HEAD_FACTOR * rate), dev, output, blend)


@app.command()
def export(parser: Path, output: Path, int8: bool = True) -> None:
    """Export a trained parser to ONNX, so that `srl_svm` can run it without torch."""
    export_parser(Network.load(parser), output, int8=int8)


@app.command()
def bundle(parser: Path, corpus: Path, dev: Path) -> None:
    """Fit the default recipe on an exported parser, and put the model in this package."""
    model = train_model(read_corpus(corpus), Recipe(), read_parser_folder(parser))
    # The SVMs know only the treebank, so its development set would overrate them for other text.
    calibrate(model, read_corpus(dev), shares=[max(HEAD_SHARES)], doubt=_DOUBT)
    for name, content in to_files(model).items():
        with replacing(BUNDLED / name) as draft:
            draft.write_bytes(content)


def _train(
    network: Network,
    batches: list[Batch],
    rates: loop.Rates,
    dev: Path,
    output: Path,
    blend: float = 0.0,
) -> None:
    checks = list(gold_batches(network, _with_trees(dev), _DEV_BATCH_WORDS, random.Random(0)))
    checkpoint = checkpoint_for(output)
    loop.train(network, batches, rates, checkpoint, checks, blend)
    network.save(output)
    checkpoint.unlink(missing_ok=True)


def _with_trees(path: Path) -> list[Sentence]:
    sentences = list(read_corpus(path))
    usable = [sentence for sentence in short_enough(sentences) if sentence.tree]
    if not usable:
        raise InputError(path, None, "has no sentence with a tree")
    if left_out := len(sentences) - len(usable):
        typer.echo(f"{path}: left out {left_out} sentences with no tree or over {MAX_WORDS} words")
    return usable


def _write_lines(lines: list[str], path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines if line), encoding="utf-8")
