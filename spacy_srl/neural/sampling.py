"""Sampling more text in the style of given sentences, with a causal language model."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from ..records import Sentence
from .loop import best_device

PROMPT_TOKENS = 24
NEW_TOKENS = 88
CHOICES = 150


class Sampler:
    """Continues running text from the end of a sentence. Prompts are never part of the output."""

    def __init__(self, name: str, styles: Sequence[Sequence[Sentence]]) -> None:
        self.device = best_device()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        precision = torch.half if self.device.type == "cuda" else torch.float
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=precision).to(self.device)
        self.prompts = [prompt for style in styles for prompt in self._prompts(style)]

    def _prompts(self, sentences: Sequence[Sentence]) -> list[list[int]]:
        running = [self.tokenizer.eos_token_id] * PROMPT_TOKENS
        prompts = []
        for ids in self.tokenizer([" " + _text(sentence) for sentence in sentences]).input_ids:
            running = (running + ids)[-PROMPT_TOKENS:]
            prompts.append(running)
        return prompts

    @torch.inference_mode()
    def sample(self, count: int, seed: int) -> list[str]:
        """Paragraphs from `count` continuations, each without its unfinished last sentence."""
        torch.manual_seed(seed)
        ids = torch.tensor(random.Random(seed).choices(self.prompts, k=count), device=self.device)
        drawn = self.model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            do_sample=True,
            top_k=CHOICES,
            max_new_tokens=NEW_TOKENS,
            # The end of a text is only the end of a paragraph here.
            eos_token_id=None,
            pad_token_id=self.tokenizer.eos_token_id,
            cache_implementation="static",
            disable_compile=True,
        )
        texts = self.tokenizer.batch_decode(drawn[:, PROMPT_TOKENS:])
        finished = (re.match(r"(?s).*[.!?\n][\"')]?(?=\s)", text) for text in texts)
        return [
            paragraph
            for match in finished
            if match
            for paragraph in match[0].replace(self.tokenizer.eos_token, "\n").splitlines()
            if paragraph.strip()
        ]


def _text(sentence: Sentence) -> str:
    if sentence.spaces and not all(sentence.spaces):
        return "".join(
            word + " " * space for word, space in zip(sentence.words, sentence.spaces, strict=True)
        ).strip()
    return re.sub(r" (n't|'\w{1,2}\b|[.,;:!?%)])| (-) ", r"\1\2", " ".join(sentence.words))
