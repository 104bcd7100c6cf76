"""Plumbing: compiled kernels, safe writes, progress."""
