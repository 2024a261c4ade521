"""A class room: one link, a desk on the projector, and one activity at a time for every phone."""
