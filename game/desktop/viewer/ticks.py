"""Round numbers for an axis."""

import math


def round_step(span: float, most_steps: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that covers the span in so many steps."""
    rough = span / most_steps
    power = 10.0 ** math.floor(math.log10(rough))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough)


def multiples(step: float, least: float, most: float) -> list[float]:
    first, last = math.ceil(round(least / step, 6)), math.floor(round(most / step, 6))
    return [round(count * step, 9) for count in range(first, last + 1)]
