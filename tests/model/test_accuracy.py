"""The bundled model keeps its accuracy on real text."""

from spacy_srl.corpus.ewt import read_ewt
from spacy_srl.corpus.report import Report
from spacy_srl.model.evaluation import calibration_error, evaluate, predictions
from spacy_srl.pipeline.loading import labeler_of
from spacy_srl.scoring import score_propositions


def test_ewt_development_set(nlp, corpora):
    archives = corpora / "propbank-release.tar.gz", corpora / "UD_English-EWT.tar.gz"
    dev, model = read_ewt(*archives, Report())["dev"], labeler_of(nlp).srl_model
    gold, found = predictions(model, dev)
    scores = score_propositions(gold, found)
    assert scores.overall.f > 85.5
    assert scores.roleset_accuracy > 94.5
    assert calibration_error(gold, found) < 0.03
    end_to_end = evaluate(model, dev, end_to_end=True)
    assert end_to_end.overall.f > 83
    assert end_to_end.predicates.f > 97
