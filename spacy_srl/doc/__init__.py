"""Between spaCy's Docs and our records."""
