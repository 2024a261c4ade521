"""What a notebook adds to a game: saving and resuming it, inviting a friend, and the menu."""
