import gc

import pytest

from spacy_srl.util.collector import collector_paused


def test_the_collector_runs_again_after_a_failure():
    with pytest.raises(KeyError), collector_paused():
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_labeling_leaves_no_cycles_and_keeps_the_user_s_setting(nlp):
    text = "# Rules\nYou must:\n- feed the **bees**;\n- lock the gate.\n\nAnn sold the honey."
    nlp(text)
    with collector_paused():
        gc.collect()
        assert nlp(text)._.srl
        assert not gc.isenabled()
        assert gc.collect() == 0
