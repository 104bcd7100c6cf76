"""Penn Treebank tags and phrase labels as small numbers.

Stored models hash these numbers, so new categories go at the end.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

NAMES = """
<none> <other> TOP
ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP VP
WHADJP WHADVP WHNP WHPP X
CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW XX $ #
, . : `` '' -LRB- -RRB- HYPH NFP
""".split()
NUMBER = {name: number for number, name in enumerate(NAMES)}
OTHER, TOP, CC, NP, PP, POS, VP, VBN = (
    NUMBER[name] for name in ("<other>", "TOP", "CC", "NP", "PP", "POS", "VP", "VBN")
)


def numbers(names: Iterable[str]) -> np.ndarray:
    return np.array([NUMBER.get(name, OTHER) for name in names], dtype=np.int64)


def among(names: str) -> np.ndarray:
    """A table that says of each category whether it is one of the space-separated `names`."""
    table = np.zeros(len(NAMES), dtype=np.bool_)
    table[[NUMBER[name] for name in names.split()]] = True
    return table


IS_PUNCTUATION = among(", . : `` '' -LRB- -RRB- HYPH NFP")
IS_VERB = among("VB VBD VBG VBN VBP VBZ")
