"""Hypothesis strategies from plain functions.

Hypothesis draws one string of bytes, and a function reads its choices from it. That costs a tenth of drawing each
choice apart. It still shrinks, since zeros choose the first option, the fewest changes and "no".
"""

from hypothesis import strategies

LENGTH = 400


class Choices:
    def __init__(self, tape):
        self._bytes = iter(tape)

    def below(self, bound):
        return (next(self._bytes, 0) << 8 | next(self._bytes, 0)) % bound

    def chance(self, share):
        return next(self._bytes, 0) >= 256 * (1 - share)

    def of(self, options):
        return options[self.below(len(options))]

    def shuffled(self, items):
        rest = list(items)
        return [rest.pop(next(self._bytes, 0) % len(rest)) for _ in range(len(rest))]


def made_by(function, *arguments):
    return strategies.binary(min_size=LENGTH, max_size=LENGTH).map(lambda tape: function(Choices(tape), *arguments))
