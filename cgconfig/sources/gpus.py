"""What a GPU's name says about it."""

import re
from functools import lru_cache

from cgconfig import catalog


@lru_cache(maxsize=64)
def gpu_facts(name: str) -> dict[str, int]:
    """Empty if the name is not one that we know."""
    if direct := re.fullmatch(r"sm[_ ]?(\d{2,3})[a-z]?", name.strip(), re.IGNORECASE):
        return {"gpu.sm": int(direct[1])}
    known = catalog.load("general")["gpus"]
    words = re.findall(r"[A-Z0-9]+", re.sub(r"RTX ?(?!PRO)", "RTX ", name.upper().replace("RTX PRO ", "RTXPRO")))
    return next(({"gpu.sm": known[word]} for word in words if word in known), {})
