"""Edited prose, headings, abbreviations and dialogue, made from the treebank's sentences."""

from __future__ import annotations

import re
from collections import defaultdict
from random import Random
from string import ascii_uppercase

from . import word_groups
from .ewt import Word, Words, text_of

_EDITED = re.compile(r"""["(]?[A-Z].*[a-z\d)"][.?!][")]?""")
_PRONOUNS = ("I", "He", "She", "It", "We", "They")
_HEADING_WORDS = 9
_SHORT_WORDS = 12
_NOUN_TAGS = ("NN", "NNS", "NNP")
_MINOR_TAGS = ("DT", "IN", "CC", "TO")


class Writer:
    """Draws sentences at random, and rewrites them."""

    def __init__(self, sentences: list[Words], random: Random) -> None:
        self.random = random
        self.edited = [s for s in sentences if len(s) > 2 and _EDITED.fullmatch(text_of(s))]
        self.short = [s for s in self.edited if len(s) <= _SHORT_WORDS]
        self.exclaimed = [s for s in self.short if s[-1].text[-1] in "?!"]
        self.unstopped = [
            s for s in sentences if len(s) <= _HEADING_WORDS and s[-1].text[-1].isalnum()
        ]
        self.words_of_tag = defaultdict(list)
        self.common = {word.text for s in sentences for word in s[:-1] if word.text.isalpha()}
        # What follows a pronoun subject, for giving it another.
        self.predicates = []
        for sentence in self.edited:
            for word in sentence:
                if word.text.isalpha():
                    self.words_of_tag[word.tag].append(word.text)
            if sentence[0].tag == "PRP" and sentence[1].tag in ("VBD", "VBP", "VBZ", "MD"):
                self.predicates.append(sentence[1:])
        self.past_predicates = [words for words in self.predicates if words[0].tag == "VBD"]

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random.random() < probability

    def word(self, *tags: str) -> str:
        """A word with one of the tags."""
        return self.random.choice(self.words_of_tag[self.random.choice(tags)])

    def name(self) -> str:
        """A name of one or two words."""
        return " ".join(self.word("NNP").capitalize() for _ in range(self.random.choice((1, 1, 2))))

    def words(self) -> Words:
        """An edited sentence. The treebank's mostly open with pronouns, so some get nouns."""
        if self.chance(0.1):
            return self._terse()
        if self.chance(0.65):
            return self.random.choice(self.short if self.chance(0.3) else self.edited)
        subject = self.name() if self.chance(0.5) else self.word("NNS").capitalize()
        if self.chance(0.15):
            subject = f"{self.word('JJ', 'NN').capitalize()} {self.word('NNS')}"
        predicate = self.random.choice(self.predicates)
        verb = (
            Word(self.word("VBD", "VBD", "VBZ", "VB"), "VBD") if self.chance(0.5) else predicate[0]
        )
        return [*(Word(word, "NNP") for word in subject.split()), verb, *predicate[1:]]

    def _terse(self) -> Words:
        pick = self.random.choice
        subjects = (pick(_PRONOUNS), self.name(), f"The {self.word('NN', 'NNS')}")
        objects = ("", "", f" the {self.word('NN')}", f" {self.word('NNS', 'RB')}")
        text = f"{pick(subjects)} {self.word('VBD', 'VBD', 'VBN')}{pick(objects)}."
        return [Word(word, "") for word in text.split()]

    def sentence(self) -> str:
        """The text of `words`."""
        return text_of(self.words())

    def sentences(self, *counts: int) -> list[str]:
        """As many sentences as one of `counts`."""
        return [self.sentence() for _ in range(self.random.choice(counts))]

    def sentence_with_a_name(self) -> str:
        """A sentence with capitals inside, as on names or on the terms that a contract defines."""
        if self.chance(0.25):
            return self.abbreviated()
        share = self.random.choice((0, 0.2, 0.5))
        return " ".join(
            text.capitalize() if tag in ("NN", "NNS") and self.chance(share) else text
            for text, tag in self.words()
        )

    def heading(self) -> str:
        """A few words with no stop: in capitals, with capital initials, or like a sentence."""
        kind = self.random.choice(("typed", "headline", "headline", "nouns", "nouns"))
        if kind == "typed":
            words = self.random.choice(self.unstopped)
        elif kind == "headline":
            words = [word for word in self.random.choice(self.short) if word.tag != "DT"]
        else:
            patterns = ("", "", "JJ", "NN", "VBG", "NN IN", "NNS CC", "JJ NN", "VBG DT", "NNP VBZ")
            tags = [*self.random.choice(patterns).split(), self.random.choice(_NOUN_TAGS)]
            words = [Word(self.word(tag), tag) for tag in tags]
        if kind == "headline" and self.chance(0.15):
            ticker = self.random.choice(("({})", "<{}>", "[{}]")).format(self.word("NNP").upper())
            words = [*words[:2], Word(ticker, "DT"), *words[2:]]
        case = self.random.choice(("upper", "title", "sentence"))
        if case == "sentence":
            words = words[: self.random.randint(4, _HEADING_WORDS)]
            while len(words) > 1 and words[-1].tag in _MINOR_TAGS:
                words = words[:-1]
        if case == "title":
            words = [w if w.tag in _MINOR_TAGS else Word(w.text.capitalize(), "") for w in words]
        text = text_of(words).rstrip('.?!"),') or "Notes"
        return text.upper() if case == "upper" else text[0].upper() + text[1:]

    def abbreviated(self) -> str:
        """A sentence with an abbreviation or an initial inside it."""
        words = self.words()
        choices = [
            (place, text)
            for place, word in enumerate(words[:-1])
            if word.text.isalpha() or word.tag == "CD"
            if word.tag not in ("NN", "JJ") or words[place + 1].text.islower()
            for text in self._abbreviations(word, words[place - 1].tag if place else "")
        ]
        if not choices:
            return text_of(words)
        place, text = self.random.choice(choices)
        return text_of([*words[:place], Word(text, ""), *words[place + 1 :]])

    def _abbreviations(self, word: Word, tag_before: str) -> list[str]:
        pick, (text, tag) = self.random.choice, word
        if tag == "CD":
            return [f"{pick(word_groups.LABELS)}. {text}", f"{text} {pick(word_groups.UNITS)}."]
        if tag == "NNP":
            citation = pick(("", "", f" ({self.random.randint(1950, 2030)})", " [4]"))
            found = [
                f"{text} {pick(word_groups.NAME_ENDINGS)}.",
                f"{text} {pick(ascii_uppercase)}. {self.name()}",
                f"{text} et al.{citation}",
                f"{text}, {pick(word_groups.CONNECTIVES)}. {self.name()}",
            ]
            before = [pick(word_groups.TITLES), pick(word_groups.TITLES), pick(ascii_uppercase)]
            before.append(".".join(self.random.sample(ascii_uppercase, pick((2, 2, 3)))))
            before += [pick(word_groups.PLACES)] * 3 if tag_before == "DT" else []
            return found if tag_before == "NNP" else found + [f"{b}. {text}" for b in before]
        if tag in ("NN", "JJ") and len(text) > 6:
            consonants = text[0] + re.sub("[aeiou]", "", text[1:])
            short = pick((text[:3], text[:4], text[:3] + text[-1], consonants[:4], consonants[:3]))
            return [] if short in self.common else [f"{short}."] * 2
        return [f"{text}, etc."] if tag == "NNS" and self.chance(0.3) else []

    def ending_in_abbreviation(self) -> str:
        """A sentence whose stop is also an abbreviation's."""
        pick = self.random.choice
        letter = pick(ascii_uppercase)
        endings = (
            f"{self.word('NN')} {letter}",
            f"{self.word('NN')} {letter}",
            f"{pick(('a', 'an', 'in', 'than'))} {letter}",
            f"{pick(('the', 'the', 'in', 'to'))} {pick(word_groups.PLACES)}",
            f"{pick(('the', 'the', 'in', 'to'))} {pick(word_groups.PLACES)}",
            f"{self.name()} {pick(word_groups.NAME_ENDINGS)}",
            f"{self.random.randint(1, 12)} {pick(word_groups.UNITS)}",
            f"{self.word('NNS')}, etc",
            f"the {''.join(self.random.sample(ascii_uppercase, 3))}",
        )
        words = list(pick(self.short) if self.chance(0.6) else self.words())
        if self.chance(0.3):
            words = self._terse()
        while len(words) > 2 and words[-1].tag.startswith(("NN", "JJ", "DT", "PRP", "CD")):
            words.pop()
        return f"{text_of(words).rstrip('.?!')} {pick(endings)}{'..' if self.chance(0.03) else '.'}"

    def dialogue(self) -> list[str]:
        """A quotation with its speaker, as one sentence; or with what happens next, as two."""
        pick = self.random.choice
        words = pick(self.exclaimed)
        speech = text_of(words[: pick((1, 2, 3, 12, 12))]).strip('"(.,?!') + pick("?!")
        is_statement = self.chance(0.15)
        mark = pick('""\'')
        speaker = self.name()
        if self.chance(0.3):
            speaker = pick(("I", f"{pick(word_groups.TITLES)}. {speaker}"))
        quotation = mark + (speech[:-1] + "," if is_statement else speech) + mark
        verb = pick(word_groups.SPEECH_VERBS)
        if not is_statement and self.chance(0.5):
            speaker = pick((speaker, speaker, "He", "She", f"The {self.word('NN')}"))
            action = pick(self.past_predicates)
            verb = self.word("VBD", "VBN") if self.chance(0.6) else action[0].text
            rest = "." if self.chance(0.15) else f" {text_of(action[1:])}"
            return (
                [] if verb in word_groups.SPEECH_VERBS else [quotation, f"{speaker} {verb}{rest}"]
            )
        speaker = pick((speaker, speaker, speaker, "he", "she", f"the {self.word('NN')}"))
        said = f"{verb} {speaker}" if self.chance(0.2) else f"{speaker} {verb}"
        if said[0].islower() and self.chance(0.2):
            quotation = f"{mark}{speech[:-1]}.{mark}"
        tails = (
            *("", "", "", f" {self.word('RB')}", f" {pick(('the', 'to the'))} {self.word('NN')}"),
            f" to {self.word('VB')}",
            f", {pick((self.word('VBG'), 'and'))} {self.word('DT').lower()} {self.word('NN')}",
        )
        return [f"{quotation} {said}{pick(tails)}."]
