"""A game in progress: seats, commands, computer turns, and the state that each seat is shown."""
