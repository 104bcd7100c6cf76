import errno
import importlib
import subprocess
import sys

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from spacy_srl.util.compiled import compiled


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    source = tmp_path / "kernel.py"
    source.write_text("def double(x):\n    return 2 * x\n")
    double = importlib.import_module("kernel").double
    yield lambda: compiled(double)
    del sys.modules["kernel"]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(new_kernel, tmp_path, pattern):
    new_kernel()(1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[:30])
    assert new_kernel()(2) == 4
    kernel = new_kernel()
    assert kernel(3) == 6 and kernel.stats.cache_hits


def test_a_full_disk_is_no_failure(new_kernel, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", refuse)
    assert new_kernel()(2) == 4


def test_a_warm_start_labels_without_the_compiler(nlp):
    nlp("The baker sold a loaf.")
    program = (
        "import spacy, sys; nlp = spacy.blank('en'); nlp.add_pipe('srl_svm');"
        "print(nlp('The baker sold a loaf.')._.srl[0].roleset, 'numba.np.linalg' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "sell.01 False\n"
