"""How large an input may be. docs/limits.md lists these for users."""

FILE_BYTES = 1 << 20
DEPTH = 64
NODES = 100_000
CHARACTERS_IN_A_NODE = 32  # long text counts as several values, or aliases could multiply it without bound
NUMBER_LENGTH = 100
SET_VALUE_NODES = 10_000
RECIPE_VARIANTS = 1_000
WORKERS_IN_A_DEPLOYMENT = 100
NODES_IN_ALL_WORKERS = 500_000
FIELD_ERRORS = 100
FINDINGS_OF_A_WORKER = 200
