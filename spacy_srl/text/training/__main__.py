"""Train the sentence splitter on the English Web Treebank, and score it on the development set."""

from __future__ import annotations

from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier

from ..cues import Cues, Entry, split_word
from ..splitter import BUNDLED_SPLITTER, Splitter, row_tables, rows_of
from .ewt import Paragraph, read_documents
from .layouts import as_typed, generate, unmarked
from .word_groups import GROUPS

SEED = 0
HIDDEN_UNITS = 24
EPOCHS = 8
SHARDS = 8
BATCH_SIZE = 512
LEARNING_RATE = 0.003
PENALTY = 0.03
VOCABULARIES = 4
MIN_WORD_COUNT = 2
MIN_CUE_COUNT = 25
# In log odds.
THRESHOLD = 0.0


def build_vocabulary(paragraphs: list[Paragraph]) -> dict[str, Entry]:
    """Each word's commonest tag, its usual case, and its group."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    capitals: dict[str, list[bool]] = defaultdict(list)
    for sentence in (sentence for paragraph in paragraphs for sentence in paragraph):
        for position, (text, tag) in enumerate(sentence):
            _, word, _ = split_word(text)
            tags[word.lower()][tag] += 1
            if position:
                capitals[word.lower()].append(word[:1].isupper())
    vocabulary = {
        word: Entry(counts.most_common(1)[0][0], _habit(capitals[word]))
        for word, counts in tags.items()
        if counts.total() >= MIN_WORD_COUNT and word[:1].isalpha()
    }
    for group, words in GROUPS.items():
        for word in map(str.lower, words):
            vocabulary[word] = vocabulary.get(word, Entry())._replace(group=group)
    return vocabulary


def _habit(capitals: list[bool]) -> str:
    share = sum(capitals) / max(len(capitals), 1)
    return "lower" if share < 0.2 else "mixed" if share < 0.8 else "name"


def train(paragraphs: list[Paragraph]) -> Splitter:
    """Fit a splitter to the paragraphs, and to texts that are generated from them."""
    random = Random(SEED)
    # Each of these knows fewer words than the final vocabulary, as new text will have it.
    samples = (random.sample(paragraphs, len(paragraphs) // 2) for _ in range(VOCABULARIES))
    finders = [Cues(build_vocabulary(sample)) for sample in samples]
    examples = [
        (cues, offset in starts)
        for text, starts in map(unmarked, generate(paragraphs, random))
        for offset, cues in random.choice(finders).at_gaps(text)
    ]
    random.shuffle(examples)
    cues, labels = zip(*examples, strict=True)
    cue_values = [
        [value for value, count in Counter(values).items() if count >= MIN_CUE_COUNT]
        for values in zip(*cues, strict=True)
    ]
    rows = rows_of(row_tables(cue_values), cues)
    edges = np.arange(0, rows.size + 1, rows.shape[1])
    one_hot = csr_matrix((np.ones(rows.size, np.float32), rows.ravel(), edges))
    weights, output, biases, output_bias = _fit(one_hot[:, 1:], np.array(labels))
    return Splitter(
        build_vocabulary(paragraphs),
        cue_values,
        np.pad(weights, ((1, 0), (0, 0))),
        biases,
        output.ravel(),
        THRESHOLD - output_bias.item(),
    )


def _fit(rows: csr_matrix, labels: np.ndarray) -> list[np.ndarray]:
    """The network's weights and then its biases, averaged over the second half of training."""
    network = MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=PENALTY,
        batch_size=BATCH_SIZE,
        learning_rate_init=LEARNING_RATE,
        random_state=SEED,
    )
    snapshots = []
    for step in range(EPOCHS * SHARDS):
        shard = slice(step % SHARDS, None, SHARDS)
        network.partial_fit(rows[shard], labels[shard], classes=[False, True])
        if step >= EPOCHS * SHARDS // 2:
            snapshots.append([array.copy() for array in network.coefs_ + network.intercepts_])
    return [np.mean(arrays, axis=0) for arrays in zip(*snapshots, strict=True)]


def main(
    archive: Annotated[Path, typer.Argument(help="UD_English-EWT.tar.gz", exists=True)],
    output: Path = BUNDLED_SPLITTER,
) -> None:
    """Train the sentence splitter."""
    splits = read_documents(archive)
    training, development = (
        [paragraph for document in splits[name].values() for paragraph in document]
        for name in ("train", "dev")
    )
    splitter = train(training)
    splitter.save(output)
    right = wanted = found = 0
    for text, starts in map(unmarked, map(as_typed, development)):
        guesses = set(splitter.starts(text))
        right, wanted, found = (
            right + len(starts & guesses),
            wanted + len(starts),
            found + len(guesses),
        )
    print(f"Wrote {output}. Development set, inside paragraphs:")
    print(f"{right} of {wanted} sentence starts found, and {found - right} wrong ones")


if __name__ == "__main__":
    typer.run(main)
