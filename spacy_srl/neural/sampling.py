"""Sampling more text in the style of given sentences, with a causal language model."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence

import torch
import torch.nn.functional as F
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
        config = self.model.config
        heads, length = config.n_head, PROMPT_TOKENS + NEW_TOKENS
        shape = (config.n_layer, 2, count * heads, length, config.n_embd // heads)
        cache = torch.empty(shape, dtype=self.model.dtype, device=self.device)
        drawn, seen = [], 0
        for _ in range(NEW_TOKENS):
            best = self._next_scores(ids, cache, seen).topk(CHOICES, sorted=False)
            seen += ids.shape[1]
            ids = best.indices.gather(1, best.values.float().softmax(-1).multinomial(1))
            drawn.append(ids)
        texts = self.tokenizer.backend_tokenizer.decode_batch(torch.cat(drawn, 1).tolist(), False)
        finished = (re.match(r"(?s).*[.!?\n][\"')]?(?=\s)", text) for text in texts)
        return [
            paragraph
            for match in finished
            if match
            for paragraph in match[0].replace(self.tokenizer.eos_token, "\n").splitlines()
            if paragraph.strip()
        ]

    def _next_scores(self, ids: torch.Tensor, cache: torch.Tensor, seen: int) -> torch.Tensor:
        """GPT-2's forward pass on a fixed cache; transformers copies its own at every step."""
        gpt = self.model.transformer
        count, new = ids.shape
        end, size = seen + new, cache.shape[-1]
        future = torch.full((new, end), -1e4, dtype=cache.dtype, device=self.device).triu(seen + 1)
        hidden = gpt.wte(ids) + gpt.wpe.weight[seen:end]
        for block, (keys, values) in zip(gpt.h, cache, strict=True):
            parts = block.attn.c_attn(block.ln_1(hidden)).view(count, new, 3, -1, size)
            query, keys[:, seen:end], values[:, seen:end] = parts.permute(2, 0, 3, 1, 4).flatten(
                1, 2
            )
            weights = ((query * size**-0.5) @ keys[:, :end].mT + future).softmax(-1)
            mixed = (weights @ values[:, :end]).view(count, -1, new, size).transpose(1, 2)
            hidden = hidden + block.attn.c_proj(mixed.reshape(hidden.shape))
            inner = F.gelu(block.mlp.c_fc(block.ln_2(hidden)), approximate="tanh")
            hidden = hidden + block.mlp.c_proj(inner)
        return self.model.lm_head(gpt.ln_f(hidden[:, -1]))


def _text(sentence: Sentence) -> str:
    if sentence.spaces and not all(sentence.spaces):
        return "".join(
            word + " " * space for word, space in zip(sentence.words, sentence.spaces, strict=True)
        ).strip()
    return re.sub(r" (n't|'\w{1,2}\b|[.,;:!?%)])| (-) ", r"\1\2", " ".join(sentence.words))
