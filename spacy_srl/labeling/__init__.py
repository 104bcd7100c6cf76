"""Predicates, senses, the two labelers and their decoders."""
