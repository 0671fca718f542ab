"""How large an input may be. docs/limits.md lists these for users."""

FILE_BYTES = 1 << 20
DEPTH = 64
NODES = 200_000
NUMBER_LENGTH = 100
SET_VALUE_NODES = 10_000
RECIPE_VARIANTS = 1_000
FIELD_ERRORS = 100
