"""Sea Battle: the game, a seat's view of it, and everything that reasons from a view."""
