"""Sea Battle on a page: the game, its replay, the Analyser and drills."""
