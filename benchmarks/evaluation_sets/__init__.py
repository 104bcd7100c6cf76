"""The corpora that the manual's figures are measured on, built from their public sources."""
