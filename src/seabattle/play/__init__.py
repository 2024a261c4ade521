"""A game in progress, of any kind: the match, its seats, and the session that is the one way to it."""
