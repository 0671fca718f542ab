"""The third value of a condition."""

PLACEHOLDER = "the placeholders' values"


class Undecided(Exception):
    """An expression read something unknown. The arguments say what would decide it, and are empty if nothing can."""
