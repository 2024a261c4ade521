"""What both games share: squares, notation, ships, layouts and their counting, errors."""
