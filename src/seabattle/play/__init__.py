"""A game in progress, of any kind: the match, its opponent, and the session that owns both."""
