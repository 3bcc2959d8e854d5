"""Numbers in the text form of actions."""

import math

from game.core.errors import Refused

# Far beyond any structure, and small enough that sums of such numbers stay exact to a micron.
LARGEST_NUMBER = 1e6


def check_numbers(*numbers: float) -> None:
    if not all(math.isfinite(number) and abs(number) <= LARGEST_NUMBER for number in numbers):
        reason = f"Positions and headings are numbers within ±{LARGEST_NUMBER:,.0f}."
        raise Refused("not-an-action", reason)


def number_text(number: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return repr(float(number) + 0.0).removesuffix(".0")


def heading_text(heading_deg: float) -> str:
    return f" turned {number_text(heading_deg)}" if heading_deg else ""
