"""Which decode graphs an engine captures, and which of them a batch replays."""
