"""Judging a config by the compiled rules."""
