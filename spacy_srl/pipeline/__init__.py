"""What spaCy calls, loading a pipeline, and AllenNLP's interface."""
