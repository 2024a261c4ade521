"""What is kept on the player's machine: rows in and out."""
