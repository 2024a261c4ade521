"""Tips for Armada."""
