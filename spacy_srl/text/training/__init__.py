"""Training the sentence splitter: `python -m spacy_srl.text.training`."""
