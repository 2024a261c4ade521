"""The table for Sea Battle."""
