import zlib

import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_srl.batch.docbin_output import docbin_shares, joined_docbin

VOCAB = Vocab()
WORDS = st.lists(st.text("abé", min_size=1, max_size=3), max_size=4)


def annotated(words):
    upper = [word.upper() for word in words]
    doc = Doc(VOCAB, words, lemmas=upper, morphs=[f"Form=x{word}" for word in words])
    doc.cats, doc.user_data["words"] = {"size": len(words)}, words
    doc.spans["all"] = [doc[:]] if words else []
    return doc


def unpacked(content):
    message = srsly.msgpack_loads(zlib.decompress(content))
    return message | {"strings": set(message["strings"])}


@given(st.lists(st.lists(WORDS, max_size=20), max_size=4))
def test_joined_parcels_hold_what_spacy_would_write(parcels):
    parcels = [list(map(annotated, parcel)) for parcel in parcels]
    whole = DocBin(store_user_data=True, docs=[doc for parcel in parcels for doc in parcel])
    joined = b"".join(joined_docbin(map(docbin_shares, parcels)))
    assert unpacked(joined) == unpacked(whole.to_bytes())
