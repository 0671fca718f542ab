"""The fields of each release, and whether a config fits them."""
