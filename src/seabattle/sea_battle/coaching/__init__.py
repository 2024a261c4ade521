"""Tips, grades, reviews and drills."""
