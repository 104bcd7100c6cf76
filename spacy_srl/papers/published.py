"""The papers' own figures, in percent. A triple is precision, recall and F1."""

from __future__ import annotations

from typing import NamedTuple

Triple = tuple[float, float, float]


class ThreeTasks(NamedTuple):
    """A table of identification, classification and both, for all and for core arguments."""

    title: str
    by_class: dict[str, tuple[Triple, float, Triple]]


# Pradhan et al. (2004).
BASELINE = ThreeTasks(
    "Table 1: the baseline features, gold trees",
    {
        "All": ((90.9, 89.8, 90.4), 87.9, (83.3, 78.5, 80.8)),
        "Core": ((94.7, 90.1, 92.3), 91.4, (88.4, 84.1, 86.2)),
    },
)
GOLD_TREES = ThreeTasks(
    "Table 6: the best system, gold trees",
    {
        "All": ((95.2, 92.5, 93.8), 91.0, (88.9, 84.6, 86.7)),
        "Core": ((96.2, 93.0, 94.6), 93.9, (90.5, 87.4, 88.9)),
    },
)
PREDICTED_TREES = ThreeTasks(
    "Table 7: the best system, predicted trees",
    {
        "All": ((89.3, 82.9, 86.0), 90.0, (84.0, 75.3, 79.4)),
        "Core": ((92.0, 83.3, 87.4), 90.5, (86.4, 78.4, 82.2)),
    },
)
OUT_OF_DOMAIN = ThreeTasks(
    "Table 15: the best system out of domain, predicted trees",
    {
        "All": ((75.8, 71.4, 73.5), 83.8, (65.2, 61.5, 63.3)),
        "Core": ((88.4, 74.4, 80.8), 84.0, (75.2, 63.3, 68.7)),
    },
)
# Table 2, by decoder.
OVERLAPS = {"independent": (83.3, 78.5, 80.8), "no_overlaps": (85.4, 78.1, 81.6)}
# Table 4: the features added, classification accuracy, and identification.
ADDED_FEATURES: list[tuple[str, float, Triple | None]] = [
    ("", 87.9, (93.7, 88.9, 91.3)),
    ("named_entities", 88.1, None),
    ("head_pos", 88.6, (94.4, 90.1, 92.2)),
    ("verb_cluster", 88.1, (94.1, 89.0, 91.5)),
    ("partial_path", 88.2, (93.3, 88.9, 91.1)),
    ("sense", 88.1, (93.7, 89.5, 91.5)),
    ("pp_noun_pos", 88.6, (94.4, 90.0, 92.2)),
    ("pp_noun_head", 89.8, (94.0, 89.4, 91.7)),
    ("pp_noun_pos pp_noun_head", 89.9, (94.7, 90.5, 92.6)),
    ("first_word", 89.0, (94.4, 91.1, 92.7)),
    ("last_word", 89.4, (93.8, 89.4, 91.6)),
    ("first_pos", 88.4, (94.4, 90.6, 92.5)),
    ("last_pos", 88.3, (93.6, 89.1, 91.3)),
    ("ordinal_position", 87.7, (93.7, 89.2, 91.4)),
    ("tree_distance", 88.0, (93.7, 89.5, 91.5)),
    ("parent_phrase", 87.9, (94.2, 90.2, 92.2)),
    ("parent_head", 85.8, (94.2, 90.5, 92.3)),
    ("parent_head_pos", 88.5, (94.3, 90.3, 92.3)),
    ("right_sibling_phrase", 87.9, (94.0, 89.9, 91.9)),
    ("right_sibling_head", 87.9, (94.4, 89.9, 92.1)),
    ("right_sibling_head_pos", 88.1, (94.1, 89.9, 92.0)),
    ("left_sibling_phrase", 88.6, (93.6, 89.6, 91.6)),
    ("left_sibling_head", 86.9, (93.9, 86.1, 89.9)),
    ("left_sibling_head_pos", 88.8, (93.5, 89.3, 91.4)),
    ("temporal_cue_words", 88.6, None),
    ("dynamic_class_context", 88.4, None),
]
# Table 5, by decoder.
SEQUENCES = {
    "no_overlaps": (90.0, 86.1, 88.0),
    "sequence": (90.8, 86.3, 88.5),
    "lemma_sequence": (90.5, 87.4, 88.9),
}
_PREDICATE = "predicate sense verb_cluster"
# Table 9: a name, the features left out of the best system, and classification accuracy.
LEFT_OUT = [
    ("path", "path", 90.8),
    ("phrase type", "phrase_type", 90.8),
    ("head word and its POS", "head_word head_pos", 90.7),
    (
        "all phrase types",
        "phrase_type path partial_path ordinal_position subcategorization parent_phrase "
        "left_sibling_phrase right_sibling_phrase",
        83.6,
    ),
    ("predicate", _PREDICATE, 82.4),
    (
        "head, first and last word and their POS",
        "head_word head_pos pp_noun_head pp_noun_pos first_word first_pos last_word last_pos",
        75.1,
    ),
]
# Table 9: the only features, and classification accuracy.
ALONE = {"path predicate": 74.4, "path phrase_type": 47.2, "head_word": 37.7, "path": 28.0}
# Table 10.
LEFT_OUT_OF_IDENTIFICATION = [
    ("head word", "head_word", (95.1, 92.3, 93.7)),
    ("predicate", _PREDICATE, (94.5, 91.9, 93.2)),
]
# Tables 16 and 17: arguments and other nodes, on PropBank and then on AQUAINT.
COVERAGE = {
    "predicate path": (87.60, 2.91, 62.11, 4.66),
    "predicate head_word": (48.90, 26.55, 30.26, 17.41),
    "verb_cluster path": (96.31, 4.99, 87.19, 10.68),
    "verb_cluster head_word": (83.85, 60.14, 65.82, 45.43),
    "path": (99.13, 15.15, 96.50, 29.26),
    "head_word": (93.02, 90.59, 84.65, 83.54),
}

# Mitsumori et al. (2005), table 2: development, WSJ test, Brown test, and both tests.
CHUNK_OVERALL = [
    (71.68, 64.93, 68.14),
    (74.15, 68.25, 71.08),
    (63.24, 54.20, 58.37),
    (72.77, 66.37, 69.43),
]
# Labels for which the paper has only zeros are left out. Today's ARGM-PRP was AM-PNC.
CHUNK_BY_LABEL = {
    "ARG0": (81.38, 76.93, 79.09),
    "ARG1": (73.16, 70.87, 72.00),
    "ARG2": (64.53, 59.01, 61.65),
    "ARG3": (61.16, 42.77, 50.34),
    "ARG4": (68.18, 58.82, 63.16),
    "ARG5": (100.00, 80.00, 88.89),
    "ARGM-ADV": (55.09, 43.87, 48.84),
    "ARGM-CAU": (60.00, 28.77, 38.89),
    "ARGM-DIR": (45.10, 27.06, 33.82),
    "ARGM-DIS": (72.70, 69.06, 70.83),
    "ARGM-EXT": (70.59, 37.50, 48.98),
    "ARGM-LOC": (55.62, 50.41, 52.89),
    "ARGM-MNR": (51.40, 42.73, 46.67),
    "ARGM-MOD": (97.04, 95.28, 96.15),
    "ARGM-NEG": (96.92, 95.65, 96.28),
    "ARGM-PRP": (56.00, 36.52, 44.21),
    "ARGM-TMP": (73.39, 62.93, 67.76),
    "R-ARG0": (81.31, 71.88, 76.30),
    "R-ARG1": (59.69, 49.36, 54.04),
    "R-ARG2": (60.00, 18.75, 28.57),
    "R-ARGM-LOC": (85.71, 28.57, 42.86),
    "R-ARGM-MNR": (100.00, 16.67, 28.57),
    "R-ARGM-TMP": (72.34, 65.38, 68.69),
}
CHUNK_VERB = (97.55, 96.05, 96.80)
# Table 3: the features left out, on the development set.
CHUNK_LEFT_OUT = {
    "token_depth semantic_class": (68.07, 59.71, 63.62),
    "semantic_class": (71.36, 64.13, 67.55),
}
