"""The parts of tools/bench_engine.py."""
