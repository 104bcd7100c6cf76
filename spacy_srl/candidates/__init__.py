"""What features look at: predicates, constituents and base phrases."""
