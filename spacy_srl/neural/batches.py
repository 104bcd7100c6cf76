"""Training batches. Targets are sparse probabilities, so gold and teacher labels share a form."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ..records import Proposition, Sentence
from ..rolesets.lexicon import Lexicon
from ..syntax.spans import CHAIN, MAX_WORDS, MIN_WIDTH, span_number
from ..syntax.subwords import Subwords, pack, pad
from ..text.normalize import plain_words
from .network import Network, collapse_unary

# ids, last, lengths: the input, as `subwords.pack` gives it.
# sentences, positions, rolesets: the predicates, and the candidate rolesets of each.
# senses, and roles with role_weights: their targets; a row of roles is (predicate, span, label).
# tags, predicates, and phrases with phrase_weights: more targets, each of which may be missing.
# is_example, is_taught: present for the frame files' examples, and for a teacher's labels.
Batch = dict[str, Tensor]
# The target of a word whose tag is not known.
NO_TAG = -100
_NOT_LABELED = "<not labeled>"
# The chart makes a word cost twice as much in a sentence of this length.
_DOUBLE_COST_LENGTH = 150
# Lengths within this ratio may change places, so that the groups differ from pass to pass.
_JITTER = 1.06


def group_by_length(
    subwords: Subwords, sentences: Sequence[list[str]], words: int, rng: random.Random
) -> list[list[int]]:
    """Shuffled groups of sentence numbers, each of similar lengths and at most about `words`."""
    # Sentences need the least padding where their sub-words are equally many.
    lengths = [sum(map(len, subwords.encode(sentence))) for sentence in sentences]
    order = sorted(range(len(lengths)), key=lambda i: lengths[i] * rng.uniform(1, _JITTER))
    groups: list[list[int]] = [[]]
    longest = 0
    for number in order:
        longest = max(longest, lengths[number])
        cost = longest * (1 + longest / _DOUBLE_COST_LENGTH)
        if groups[-1] and (len(groups[-1]) + 1) * cost > words:
            groups.append([])
            longest = lengths[number]
        groups[-1].append(number)
    rng.shuffle(groups)
    return [group for group in groups if group]


def inputs(subwords: Subwords, sentences: Sequence[list[str]]) -> Batch:
    ids, last = pack([subwords.encode(words) for words in sentences])
    lengths = torch.tensor([len(words) for words in sentences])
    return {"ids": torch.from_numpy(ids), "last": torch.from_numpy(last), "lengths": lengths}


def predicate_inputs(
    lexicon: Lexicon, sentences: Sequence[list[str]], places: Sequence[Sequence[int]]
) -> Batch:
    """Describe the predicates at `places`, which are pairs of sentence and position."""
    lowered = [[word.lower() for word in words] for words in sentences]
    options = [
        dict.fromkeys([sense.roleset for sense in lexicon.candidates(lowered[row], position)])
        for row, position in places
    ]
    rolesets = pad(list(map(list, options)))
    rows, positions = torch.tensor(places, dtype=torch.long).reshape(-1, 2).T.contiguous()
    return {"sentences": rows, "positions": positions, "rolesets": torch.from_numpy(rolesets)}


def short_enough(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if 0 < len(sentence.words) <= MAX_WORDS]


def without_roles(frame: Proposition) -> Proposition:
    """A frame that teaches only that its word is a predicate."""
    return Proposition(frame.predicate, _NOT_LABELED)


def gold_batches(
    network: Network, sentences: Sequence[Sentence], words: int, rng: random.Random
) -> Iterator[Batch]:
    """One pass over fully labeled sentences: those with trees, then the rest."""
    for has_tree in (True, False):
        alike = [sentence for sentence in sentences if bool(sentence.tree) == has_tree]
        plain = [plain_words(sentence.words) for sentence in alike]
        for group in group_by_length(network.subwords, plain, words, rng):
            yield _gold_batch(network, [alike[number] for number in group])


def example_batches(
    network: Network, examples: Sequence[Sentence], words: int, rng: random.Random
) -> Iterator[Batch]:
    """One pass over the frame files' examples, each of which labels just one predicate."""
    for batch in gold_batches(network, examples, words, rng):
        del batch["predicates"]
        yield batch | {"is_example": torch.tensor(1)}


def _gold_batch(network: Network, sentences: Sequence[Sentence]) -> Batch:
    words = [plain_words(sentence.words) for sentence in sentences]
    frames = [(row, p) for row, sentence in enumerate(sentences) for p in sentence.propositions]
    propositions = [p for _, p in frames if p.roleset != _NOT_LABELED]
    places = [(row, p.predicate) for row, p in frames if p.roleset != _NOT_LABELED]
    batch = inputs(network.subwords, words) | predicate_inputs(network.lexicon, words, places)

    gold = [network.lexicon.numbers.get(p.roleset) or -1 for p in propositions]
    batch["senses"] = (batch["rolesets"] == torch.tensor(gold)[:, None]).float()
    labels = {label: number for number, label in enumerate(network.inventory.roles)}
    batch["roles"], batch["role_weights"] = _certain(
        (number, span_number(role.start, role.end), labels[role.label])
        for number, proposition in enumerate(propositions)
        for role in proposition.roles
        if role.label in labels and not role.start <= proposition.predicate < role.end
    )
    tags, phrases = network.parser.tag_vocab, network.parser.label_vocab
    known = [[tags.get(tag, NO_TAG) for tag in _known_tags(sentence)] for sentence in sentences]
    batch["tags"] = torch.from_numpy(pad(known, MIN_WIDTH))
    batch["predicates"] = torch.zeros(batch["tags"].shape)
    batch["predicates"][[row for row, _ in frames], [p.predicate for _, p in frames]] = 1
    if trees := [sentence.tree for sentence in sentences if sentence.tree]:
        batch["phrases"], batch["phrase_weights"] = _certain(
            (row, span_number(start, end), phrase - 1)
            for row, tree in enumerate(trees)
            for (start, end), chain in collapse_unary(tree).items()
            if (phrase := phrases.get(chain) or phrases.get(chain.split(CHAIN)[0]))
        )
    return batch


def _known_tags(sentence: Sentence) -> Sequence[str]:
    if sentence.tree and sentence.tree.tags:
        return sentence.tree.tags
    tags = {proposition.predicate: proposition.tag for proposition in sentence.propositions}
    return [tags.get(position, "") for position in range(len(sentence.words))]


def _certain(rows: Iterable[tuple[int, int, int]]) -> tuple[Tensor, Tensor]:
    places = torch.from_numpy(np.array(list(rows), dtype=np.int64).reshape(-1, 3))
    return places, torch.ones(len(places))


def to_device(batch: Batch, device: torch.device) -> Batch:
    """Move a batch, widening what was narrowed for storage."""
    return {
        name: tensor.to(device).to(torch.float if tensor.is_floating_point() else torch.long)
        for name, tensor in batch.items()
    }
