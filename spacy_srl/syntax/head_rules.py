"""Collins' head rules (1999, appendix A), with NML and NX read as NP."""

from __future__ import annotations

import numpy as np

from ..util.compiled import compiled
from .categories import CC, IS_PUNCTUATION, NAMES, NUMBER

# A rule lists its choices in order. "<" takes the leftmost such child and ">" the rightmost, until
# the next sign; "A|B" takes either. A rule's last sign also picks among children that fit nothing.
_NOUN = "> POS NN|NNP|NNPS|NNS|NX|NML|JJR < NP > $|ADJP|PRN CD JJ|JJS|RB|QP"
_RULES = {
    "ADJP": "< NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "> RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "> CC RB IN",
    "FRAG": ">",
    "LST": "> LS :",
    "NAC": "< NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NML": _NOUN,
    "NP": _NOUN,
    "NX": _NOUN,
    "PP": "> IN TO VBG VBN RP FW < PP",
    "PRT": "> RP",
    "QP": "< $ IN NNS NN JJ RB DT CD QP JJR JJS",
    "RRC": "> VP NP ADVP ADJP PP",
    "S": "< TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "< WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "< SQ S SINV SBARQ FRAG",
    "SINV": "< VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "< VBZ VBD VBP VB MD VP SQ",
    "UCP": ">",
    "VP": "< TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "< CC WRB JJ ADJP",
    "WHADVP": "> CC WRB",
    "WHNP": "< WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "> IN TO FW",
}


def _preferences() -> np.ndarray:
    """For each parent and child: twice the rank of the choice, plus 1 if the rightmost wins."""
    table = np.zeros((len(NAMES), len(NAMES)), dtype=np.int64)
    for parent, name in enumerate(NAMES):
        ranks: dict[int, int] = {}
        rightmost = False
        for rank, choice in enumerate(_RULES.get(name, "<").split()):
            if choice in ("<", ">"):
                rightmost = choice == ">"
            else:
                ranks |= {NUMBER[child]: 2 * rank + rightmost for child in choice.split("|")}
        table[parent] = np.where(IS_PUNCTUATION, 102, 100) + rightmost
        table[parent, list(ranks)] = list(ranks.values())
    return table


PREFERENCES = _preferences()


@compiled
def head_child(node: int, label: np.ndarray, left: np.ndarray, right: np.ndarray) -> int:
    """The head among the children of a phrase, whose first child is the next node."""
    best = child = node + 1
    while child:
        preference = PREFERENCES[label[node], label[child]]
        if preference - preference % 2 < PREFERENCES[label[node], label[best]]:
            best = child
        child = right[child]
    # In "X and Y", the head is X.
    if left[best] > 0 and label[left[best]] == CC and left[left[best]] > 0:
        return left[left[best]]
    return best
