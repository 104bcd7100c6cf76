"""The `srl_svm` factory and its component: spaCy glue around `model.SrlModel`.

Every spaCy pipeline imports this module, so the model's libraries load only when it is used.
"""

# No postponed annotations: spaCy validates `initialize` against them, and can't resolve names.
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from multiprocessing import parent_process
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.marks import split_at_marks
from ..errors import ModelError, SrlError
from ..frames import store_propositions
from ..model.windows import BATCH_WORDS
from ..recipe import Recipe
from ..records import Proposition, Sentence
from ..text.settings import DEFAULT_SETTINGS, TextSettings
from ..util.bundled import BUNDLED
from ..util.checkpoints import checkpoint_for
from ..util.collector import collector_paused
from ..util.cpus import allowed_cpus
from .labeling import label_docs
from .scorer import SCORER, score_examples

if TYPE_CHECKING:
    from ..model.srl_model import SrlModel


@Language.factory(
    "srl_svm",
    assigns=["doc._.srl"],
    default_config={
        "model": None,
        "threads": 1,
        "line_breaks": "auto",
        "markdown": False,
        "scorer": {"@scorers": SCORER},
    },
    default_score_weights={"srl_f": 1.0, "srl_p": 0.0, "srl_r": 0.0, "srl_per_type": None},
)
def make_srl_svm(
    nlp: Language,
    name: str,
    *,
    model: str | Path | None,
    threads: int,
    line_breaks: str,
    markdown: bool,
    scorer: Callable | None,
) -> "SemanticRoleLabeler":
    """Build the component that puts each predicate's frame on `Doc._.srl`.

    Args:
        model: A model or pipeline folder, or None for the bundled model.
        threads: How many threads label. 0 takes every CPU that the process may use.
        line_breaks: "split" makes every line one sentence, "ignore" reads a line break as a
            space, and "auto" decides at each one.
        markdown: The texts are known to be Markdown. Indented blocks are then code, and a token
            that holds both text and marks is split.
        scorer: Gives the scores of some Examples, for `spacy evaluate` and `spacy train`.
    """
    if nlp.lang != "en":
        raise SrlError(f"srl_svm labels English only, and this pipeline's language is {nlp.lang!r}")
    # A saved pipeline's config still names the model that it was built from, which may be gone;
    # from_disk is about to load its own copy. Only such a pipeline lists us in its meta by now,
    # and the public `nlp.meta` would first overwrite that list with the components built so far.
    is_saved = name in nlp._meta.get("components", ())
    settings = TextSettings(line_breaks, markdown)
    component = SemanticRoleLabeler(
        name, path=model, threads=threads, settings=settings, scorer=scorer
    )
    if model is not None and not is_saved:
        component.from_disk(model)
    return component


@cache
def _bundled_model() -> "SrlModel":
    from ..model.serialize import load_model

    return load_model(BUNDLED)


class SemanticRoleLabeler(Pipe):
    """Puts each predicate's frame on `Doc._.srl`. `make_srl_svm` explains the settings."""

    def __init__(
        self,
        name: str = "srl_svm",
        *,
        path: str | Path | None = None,
        threads: int = 1,
        settings: TextSettings = DEFAULT_SETTINGS,
        scorer: Callable | None = score_examples,
    ) -> None:
        if threads < 0:
            raise SrlError(f"threads is {threads}; use a number from 1, or 0 for every CPU")
        self.name = name
        self.path = path
        self.threads = threads
        self.settings = settings
        self.scorer = scorer
        self._model: SrlModel | None = None

    @property
    def srl_model(self) -> "SrlModel":
        """The model, which is loaded on first use."""
        if self._model is None and self.path is not None:
            self.from_disk(self.path)
        return self._model or _bundled_model()

    @property
    def labels(self) -> tuple[str, ...]:
        """The role labels that the model can give."""
        # spaCy asks for the labels of a saved pipeline before it has loaded the weights.
        is_pending = self._model is None and self.path is not None
        return () if is_pending else tuple(self.srl_model.labels)

    def __call__(self, doc: Doc, predicates: Iterable[int] | None = None) -> Doc:
        """Label `doc`: every predicate that the model finds, or those at these token positions."""
        self._annotate([doc], None if predicates is None else [predicates])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Label Docs in batches. A batch that fails goes to the error handler, and is left out."""
        for docs in _batches(stream, batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(
        self, docs: Sequence[Doc], predicates: Sequence[Iterable[int]] | None = None
    ) -> list[list[Proposition]]:
        """Each Doc's propositions. A Doc without sentence boundaries gets them here."""
        model = self.srl_model
        needing = model.entity_features
        if needing and not all(doc.has_annotation("ENT_IOB") for doc in docs):
            raise SrlError(
                f"this model's feature {needing[0]} needs named entities, and no earlier component "
                'set any: add srl_svm after "ner", as in en_core_web_sm'
            )
        # Given positions count the tokens that the Doc has now.
        if self.settings.markdown and predicates is None:
            for doc in docs:
                split_at_marks(doc, self.settings)
        label = partial(model.label, given=predicates is not None, threads=self._threads())
        return label_docs(
            model,
            docs,
            label,
            predicates=predicates,
            entities=bool(needing),
            settings=self.settings,
        )

    def set_annotations(self, docs: Sequence[Doc], found: Sequence[list[Proposition]]) -> None:
        """Replace each Doc's frames with what `predict` found."""
        for doc, propositions in zip(docs, found, strict=True):
            store_propositions(doc, propositions)

    def _annotate(
        self, docs: Sequence[Doc], predicates: Sequence[Iterable[int]] | None = None
    ) -> None:
        with collector_paused():
            self.set_annotations(docs, self.predict(docs, predicates))

    def _threads(self) -> int:
        # With n_process, the processes have the CPUs already.
        return 1 if parent_process() else allowed_cpus(self.threads)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        recipe: dict[str, Any] | None = None,
        parser: str | Path | None = None,
        dev: str | Path | None = None,
        tune: bool = False,
        keep_other_frames: bool | None = None,
    ) -> None:
        """Fit to the examples' frames. With no frames and no recipe, keep the present model.

        Args:
            tune: Tune the network first, with a checkpoint in the working folder.
        """
        from ..corpus.docbin import gold_sentences

        sentences = [s for example in get_examples() for s in gold_sentences(example.reference)]
        if recipe is None and not any(sentence.propositions for sentence in sentences):
            return
        if nlp is not None and nlp.config["training"]["max_epochs"] == -1:
            raise SrlError("with max_epochs = -1, spaCy gives srl_svm 100 examples: set it to 1")
        self.fit(
            sentences,
            Recipe.from_config(recipe or {}),
            parser=parser,
            dev=dev,
            nlp=nlp,
            keep_other_frames=keep_other_frames,
            checkpoint=checkpoint_for(Path(self.name)) if tune else None,
        )

    def fit(self, sentences: list[Sentence], recipe: Recipe, **options: Any) -> None:
        """Replace the model with a new one. `fitting.fit_model` has the options."""
        from .fitting import fit_model

        self._model = fit_model(sentences, recipe, **options)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the model's folder."""
        from ..model.serialize import save_model

        save_model(self.srl_model, Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SemanticRoleLabeler":
        """Load a model's folder, or the one in a saved pipeline."""
        from ..model.serialize import load_model

        self._model = load_model(Path(path).expanduser())
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model's files, packed together."""
        from ..model.serialize import to_files

        return srsly.msgpack_dumps(to_files(self.srl_model))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "SemanticRoleLabeler":
        """Load what `to_bytes` gave."""
        from ..model.serialize import from_files

        try:
            files = dict(srsly.msgpack_loads(content))
        except (ValueError, TypeError):
            raise ModelError(f"the bytes of {self.name} are damaged, or not a model") from None
        self._model = from_files(files.__getitem__, f"in the bytes of {self.name}")
        return self


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    words = 0
    for doc in docs:
        if batch and words + len(doc) > BATCH_WORDS:
            yield batch
            batch, words = [], 0
        batch.append(doc)
        words += len(doc)
        if len(batch) >= most_docs:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
