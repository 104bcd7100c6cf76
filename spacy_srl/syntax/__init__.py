"""Constituency trees: their arrays, head words and base phrases, and the exported parser."""
