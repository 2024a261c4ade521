"""The table for Armada."""
