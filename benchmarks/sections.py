"""Each section times one thing, and prints its figures with their targets."""

from __future__ import annotations

import io
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from statistics import median
from typing import Any

import spacy

import spacy_srl
from spacy_srl.batch import job
from spacy_srl.batch.writers import ENDING_OF_FORMAT
from spacy_srl.cli import build_app
from spacy_srl.corpus.jsonl import write_jsonl
from spacy_srl.pipeline.loading import labeler_of
from spacy_srl.util.bundled import BUNDLED

from .measuring import (
    BASE_INSTALL,
    COMMAND,
    CPUS,
    child_megabytes,
    child_seconds,
    pin,
    seconds,
    show,
)
from .workload import WARM_UP, Workload, fresh_pipeline, raw_text, word_count

SMALL = "en_core_web_sm"


def _piped(nlp: Any, texts: list[str]) -> float:
    return seconds(lambda: sum(1 for _ in nlp.pipe(texts)))


def _small_pipeline() -> Any:
    nlp = spacy.load(SMALL)
    nlp(WARM_UP)
    return nlp


def _command(*arguments: object) -> float:
    """A command's CPU time in this process, and so without start-up."""
    app = build_app()
    with redirect_stdout(io.StringIO()):
        return seconds(lambda: app(list(map(str, arguments)), standalone_mode=False))


def throughput(load: Workload) -> None:
    from .baseline import Baseline

    sample, sentences = load.sentences(4_000), load.sentences(50_000)
    speeds = {}
    for name, int8 in (("BERT baseline, fp32", False), ("BERT baseline, int8", True)):
        baseline = Baseline(int8)
        baseline(sample[:3])
        speeds[name] = word_count(sample) / seconds(partial(baseline, sample))
    texts, words = list(map(raw_text, sentences)), word_count(sentences)
    speeds[SMALL] = words / _piped(_small_pipeline(), texts)
    speeds["nlp.pipe (goal: 30 x)"] = words / _piped(fresh_pipeline(), texts)
    nlp, few = fresh_pipeline(), load.sentences(10_000)
    speeds["nlp(text)"] = word_count(few) / seconds(lambda: [nlp(raw_text(s)) for s in few])
    for name, speed in speeds.items():
        show(name, speed, "words/s", f"{speed / speeds['BERT baseline, int8']:.1f} x int8 BERT")


def sentence(load: Workload) -> None:
    from .baseline import Baseline, verb_count

    usable = sorted(filter(verb_count, load.shuffled), key=lambda each: abs(len(each.words) - 20))
    chosen = usable[: max(round(25 * load.scale), 3)]
    baseline, nlp, small = Baseline(), fresh_pipeline(), _small_pipeline()
    baseline(usable[-1:])
    runs: dict[str, Callable[[Any], object]] = {
        "BERT baseline, fp32": lambda each: baseline([each]),
        SMALL: lambda each: small(raw_text(each)),
        "nlp(text) (target: 8 x)": lambda each: nlp(raw_text(each)),
    }
    times = {}
    for name, run in runs.items():
        # No collection between calls, which would leave the processor's caches cold.
        marks = [time.process_time()]
        for each in chosen:
            run(each)
            marks.append(time.process_time())
        times[name] = median(b - a for a, b in zip(marks, marks[1:], strict=False))
        ratio = times["BERT baseline, fp32"] / times[name]
        show(f"20 words: {name}", 1000 * times[name], "ms", f"{ratio:.1f} x baseline")


def interfaces(load: Workload) -> None:
    texts, words = load.texts(50_000)
    path, reference = load.jsonl(texts), _piped(fresh_pipeline(), texts)
    times = {"nlp.pipe (target: others within 1.1)": reference}
    fresh_pipeline()
    predictor = spacy_srl.Predictor(BUNDLED)
    predictor.predict(WARM_UP)
    inputs = [{"sentence": text} for text in texts]
    times["Predictor.predict_batch_json"] = seconds(lambda: predictor.predict_batch_json(inputs))
    for format, ending in ENDING_OF_FORMAT.items():
        options = ("-q", "--model", BUNDLED, "-f", format, "-o", load.scratch / f"out{ending}")
        fresh_pipeline()
        job._labeler.cache_clear()
        _command("label", load.jsonl([WARM_UP], "warm"), *options)
        times[f"label --format {format}"] = _command("label", path, *options)
    for name, spent in times.items():
        show(name, words / spent, "words/s", f"{spent / reference:.2f} x the time of nlp.pipe")


def scaling(load: Workload) -> None:
    shapes: dict[str, Callable[[list[str]], list[str]]] = {
        "short Docs": list,
        "one Doc": lambda texts: [" ".join(texts)],
        "a Markdown list": lambda texts: ["\n".join(f"- *{text}*" for text in texts)],
        "one sentence": lambda texts: [" ".join(texts).translate(dict.fromkeys(b".!?"))],
    }
    for name, shape in shapes.items():
        costs = []
        for size in (10_000, 100_000):
            texts, words = load.texts(size)
            costs.append(_piped(fresh_pipeline(), shape(texts)) / words)
            show(f"{words:,} words as {name}", 1 / costs[-1], "words/s")
        show("  ten times the input", 10 * costs[1] / costs[0], "x time", "target: 11 at most")


def reading(load: Workload) -> None:
    uses: dict[str, Callable[[Any], object]] = {
        "doc._.srl": lambda docs: [[a.span for f in d._.srl for a in f] for d in docs],
        "content_head": lambda docs: [[a.content_head for f in d._.srl for a in f] for d in docs],
        "frame_dicts": spacy_srl.frame_dicts,
        "frame_rows, with heads": partial(spacy_srl.frame_rows, heads=True),
        "triples": spacy_srl.triples,
        "render": spacy_srl.render,
    }
    texts, words = load.texts(50_000)
    shapes = {"short Docs": texts, "one Doc": [" ".join(texts)]}
    for shape, parts in shapes.items():
        docs: list[Any] = []
        labeling = seconds(partial(docs.extend, fresh_pipeline().pipe(parts)))
        for name, use in uses.items():
            spent = seconds(partial(use, docs))
            show(f"{name}, {shape}", words / spent, "words/s", f"adds {spent / labeling:.0%}")


def threads(load: Workload) -> None:
    texts, _ = load.texts(100_000)
    pin(2)
    times = []
    for count in (1, 2):
        nlp = fresh_pipeline()
        labeler_of(nlp).threads = count
        times.append(seconds(partial(nlp, " ".join(texts)), time.perf_counter))
    pin(1)
    show("one long Doc: two threads against one", times[0] / times[1], "x", "target: 1.6")


def corpus(load: Workload) -> None:
    sentences, gold = load.sentences(25_000), load.scratch / "gold.jsonl"
    write_jsonl(sentences, gold)
    props = load.scratch / "gold.props"
    commands = {
        "convert to DocBin": ("convert", gold, load.scratch / "gold.spacy"),
        "convert to CoNLL-2005": ("convert", gold, props),
        "score": ("score", props, props),
    }
    for name, command in commands.items():
        show(name, word_count(sentences) / _command(*command), "words/s")
    spent = child_seconds(*COMMAND, "train", gold, load.scratch / "model")
    show(f"train on {word_count(sentences):,} words, with start-up", spent, "s")


def processes(load: Workload) -> None:
    if len(CPUS) < 2:
        print("  needs two CPUs")
        return
    pin(2)
    texts, _ = load.texts(250_000)
    path, tiny = load.jsonl(texts), load.jsonl([WARM_UP], "warm")
    script = (
        "import json, spacy, sys; nlp = spacy.blank('en'); nlp.add_pipe('srl_svm'); nlp('I ran.');"
        "texts = [json.loads(line)['text'] for line in open(sys.argv[1])];"
        "jobs, size = map(int, sys.argv[2:]);"
        "texts = [' '.join(texts[i : i + size]) for i in range(0, len(texts), size)];"
        "sum(1 for _ in nlp.pipe(texts, n_process=jobs, batch_size=1000 // size))"
    )
    python = (sys.executable, "-c", script)
    commands: dict[str, Callable[[object, int], tuple[object, ...]]] = {
        "n_process, 1 sentence a Doc": lambda file, count: (*python, file, count, 1),
        "n_process, 40 sentences a Doc": lambda file, count: (*python, file, count, 40),
        "--jobs": lambda file, count: (*COMMAND, "label", "-q", "-f", "jsonl", file, "-j", count),
    }
    for name, command in commands.items():
        one, two = (child_seconds(*command(path, count)) for count in (1, 2))
        start = child_seconds(*command(tiny, 1))
        show(f"{name}: two against one", one / two, "x")
        if min(one, two) > 2 * start:
            show("  less one start-up each", (one - start) / (two - start), "x", "target: 1.7")
    pin(1)


def startup(load: Workload) -> None:
    ours = "nlp = spacy.blank('en'); nlp.add_pipe('srl_svm'); nlp('I ran.')._.srl"
    commands = {
        SMALL: (sys.executable, "-c", f"import spacy; spacy.load('{SMALL}')('I ran.')"),
        "srl_svm (target: 2 x at most)": (sys.executable, "-c", f"import spacy; {ours}"),
        "spacy-srl label": (*COMMAND, "label", load.jsonl([WARM_UP], "warm")),
    }
    times = {}
    for name, command in commands.items():
        child_seconds(*command)
        times[name] = median(child_seconds(*command) for _ in range(3 if load.scale >= 1 else 1))
        show(name, times[name], "s", f"{times[name] / times[SMALL]:.2f} x {SMALL}")


def memory(load: Workload) -> None:
    base_command = f"{BASE_INSTALL}; from spacy_srl.cli import main; main()"
    for size in (100_000, 1_000_000):
        texts, words = load.texts(size)
        peak = child_megabytes(
            sys.executable, "-c", base_command, "label", "-q", "-f", "jsonl", load.jsonl(texts)
        )
        show(f"label, {words:,} words", peak, "MB", "target: 400 at most, and flat")


SECTIONS = {
    section.__name__: section
    for section in (
        throughput,
        sentence,
        interfaces,
        scaling,
        reading,
        corpus,
        threads,
        processes,
        startup,
        memory,
    )
}
