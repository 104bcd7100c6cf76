"""Plumbing: compiled kernels, safe writes, decoding, progress."""
