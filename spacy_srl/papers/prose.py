"""The text around the page's tables."""

from __future__ import annotations

from ..candidates.constituents import DEEPEST
from .markdown import SIGNIFICANCE
from .material import Material

_INTRODUCTION = """\
# The two papers, rerun

`spacy project run papers` writes this page; [training.md](training.md#the-papers) gives the
settings. Each figure is ours, in percent, with the paper's in brackets.

**The corpora differ, so the figures compare only loosely.** Both papers used PropBank I on the Wall
Street Journal. Here the systems learn from `{train}` and are tested on `{test}`{other}.
The project's own corpus is the English Web Treebank, and MASC stands for AQUAINT and for Brown.
[The last section](#departures-from-the-papers) lists the other differences.

- Only verbs count, and their positions are given. Lemmas and senses are predicted, unless a row
  says oracle. Entities come from `en_core_web_sm`.
- Predicted trees and tags come from {parser}.
- Both tasks together are scored by CoNLL-2005 rules. Core arguments are the numbered ones.
- A star marks a gain over the table's first row that passes a chi-square test of correct against
  wrong answers at p = {significance}."""

_DEPARTURES = """\
## Departures from the papers

### Both

- Both papers use C = 1. Here C is {pradhan_cost} for Pradhan et al. and
  {mitsumori_cost} for Mitsumori et al.
- For their results on predicted trees, both papers also train on predicted trees. Here every system
  is fitted to gold trees.
- Head rules treat `NML` as `NP`.
- The temporal cue words and the semantic classes are model-labelled lists.

### Pradhan et al.

- The paper's best system takes, for each stage, the features that helped it in table 4. Ours takes
  all that table 4 tries for that stage.
- With fewer features than the recipe's, C grows so that C times a vector's squared length stays
  the same.
- The paper classifies every node. Here a node is a candidate only if it hangs at most {deepest}
  levels below an ancestor of the predicate.
- A prepositional phrase keeps its preposition as head word, and its noun is a further feature.
- Verb clusters are learned from the training set's verb-object pairs.
- The first stage filters at test time too, and the two stages' probabilities for "no argument" are
  averaged.
- The lattice holds a node's two best labels beside "no argument". The trigram model's weight and a
  floor under "no argument" were tuned on the development set.
- The two sequence decoders drop an `R-X` or `C-X` span that has no `X`, and `no_overlaps` keeps it.
  So the rows of table 5 differ in more than the sequence model.

### Mitsumori et al.

- Base phrases and clauses come from the tree, not from a separate chunker.
- The chunker never learns `V`. That row of table 2 scores the given predicate with the particles
  that its predicted roleset names.

### Tables left out

| Paper | Tables | Why |
| --- | --- | --- |
| Pradhan et al. | 3 | It shows two senses of one verb, and holds no result |
| Pradhan et al. | 8 | It repeats tables 6 and 7 on a later release of PropBank |
| Pradhan et al. | 11 to 14 | They compare with other authors' systems, on the paper's corpus |
| Mitsumori et al. | 1 | It lists the semantic classes' commonest words, and holds no result |

Of Mitsumori et al.'s table 2, the labels for which the paper has only zeros are left out."""


def introduction(train: str, test: str, out_of_domain: str, parser: str) -> str:
    """The page's opening, given the paths that the command got. The last two may be empty."""
    return _INTRODUCTION.format(
        train=train,
        test=test,
        other=f", and out of domain on `{out_of_domain}`" if out_of_domain else "",
        parser=f"`{parser}`" if parser else "the bundled parser",
        significance=SIGNIFICANCE,
    )


def departures(material: Material) -> str:
    """The page's last section."""
    return _DEPARTURES.format(
        pradhan_cost=material.pradhan.cost, mitsumori_cost=material.mitsumori.cost, deepest=DEEPEST
    )
