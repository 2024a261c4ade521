"""Marks hand-ins: each is run in a kernel of its own, where the teacher's checks judge its answers."""
