"""What a position is worth: the shots left, who is winning, and perfect play."""
