"""The BERT baseline: tokenizer and encoder only, one pass a verb, in length-sorted batches."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer

from spacy_srl.model.preparation import is_verb
from spacy_srl.records import Sentence

NAME = "google-bert/bert-base-uncased"
BATCH_SIZE = 32


def verb_count(sentence: Sentence) -> int:
    """The gold verb predicates. Modals, on which AllenNLP spends a pass too, aren't counted."""
    return sum(map(is_verb, sentence.propositions))


class Baseline:
    def __init__(self, int8: bool = False) -> None:
        torch.set_num_threads(1)
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        model = AutoModel.from_pretrained(NAME, add_pooling_layer=False).eval()
        quantize = torch.ao.quantization.quantize_dynamic
        self.model = quantize(model, {torch.nn.Linear}, torch.qint8) if int8 else model

    def __call__(self, sentences: Sequence[Sentence]) -> None:
        words = [sentence.words for sentence in sentences]
        ids = self.tokenizer(words, is_split_into_words=True, truncation=True)["input_ids"]
        pairs = zip(ids, sentences, strict=True)
        passes = sorted((row for row, each in pairs for _ in range(verb_count(each))), key=len)
        with torch.inference_mode():
            for start in range(0, len(passes), BATCH_SIZE):
                rows = [torch.tensor(row) for row in passes[start : start + BATCH_SIZE]]
                batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
                self.model(input_ids=batch, attention_mask=batch != 0)
