"""PropBank's rolesets: the lexicon, descriptions and the installed frame files."""
