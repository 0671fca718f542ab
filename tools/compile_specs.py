"""Compile specs/ into cgconfig/compiled. With --check, name what is out of date instead."""

import sys
from pathlib import Path

from cgconfig.compiler.build import compile_specs
from cgconfig.compiler.records import SpecError
from cgconfig.generate.drift import write_or_check

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    try:
        compiled = compile_specs(ROOT / "specs")
    except SpecError as error:
        sys.exit(f"error: {error}")
    sys.exit("\n".join(write_or_check(ROOT / "cgconfig" / "compiled", compiled, "--check" in sys.argv)) or None)
