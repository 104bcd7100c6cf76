"""The whole labeler, with no Docs in it: labeling, fitting, evaluating and saving."""
