"""Write the rule reference in docs/rules. With --check, name what is out of date instead."""

import sys
from pathlib import Path

from cgconfig.generate.drift import write_or_check
from cgconfig.generate.rule_pages import reference_pages

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent.parent / "docs" / "rules"
    sys.exit("\n".join(write_or_check(folder, reference_pages(), "--check" in sys.argv)) or None)
