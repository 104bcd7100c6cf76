"""From raw tokens to the words and sentences that the models read."""
