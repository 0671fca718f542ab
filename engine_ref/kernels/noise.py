"""Random numbers as a pure function of (seed, counter, token id), so that a draw never depends on its batch.

The hash is SplitMix64, in wrapping int64 arithmetic.
"""

from torch import Tensor

STRIDE = 0x9E3779B97F4A7C15 - 2**64
MULTIPLIERS = (0xBF58476D1CE4E5B9 - 2**64, 0x94D049BB133111EB - 2**64)
BELOW_ONE = 1 - 2**-24


def _shift_right(bits: Tensor, count: int) -> Tensor:
    return (bits >> count) & ((1 << 64 - count) - 1)


def _mix(bits: Tensor) -> Tensor:
    bits = (bits ^ _shift_right(bits, 30)) * MULTIPLIERS[0]
    bits = (bits ^ _shift_right(bits, 27)) * MULTIPLIERS[1]
    return bits ^ _shift_right(bits, 31)


def keyed_uniform(seeds: Tensor, counters: Tensor, ids: Tensor | int) -> Tensor:
    """Uniform float32 strictly inside (0, 1). The arguments broadcast."""
    key = _mix(_mix(seeds.long() + STRIDE) + counters.long() * STRIDE)
    bits = _shift_right(_mix(key + ids * STRIDE), 33)
    return ((bits.float() + 0.5) * 2**-31).clamp(max=BELOW_ONE)
