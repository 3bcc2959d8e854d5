"""Names for groups of pieces."""

from collections.abc import Iterable

from game.core.words import counted, listed
from game.pipeline.oil import GRADE_NAMES, Barrel
from game.pipeline.perks import Gifts

ORDINALS = ("first", "second", "third", "fourth")

_GIFT_NOUNS = ("government tile", "shop tile", "tank", "machine")


def barrels_text(barrels: Iterable[Barrel]) -> str:
    """Such as "2 mid orange and 1 high silver"."""
    every = list(barrels)
    return listed([f"{every.count(barrel)} {barrel.words}" for barrel in dict.fromkeys(every)])


def tanks_text(counts: Iterable[int]) -> str:
    """Such as "2 crude and 1 mid", from the count for each grade."""
    return listed([f"{count} {GRADE_NAMES[grade]}" for grade, count in enumerate(counts) if count])


def gifts_text(gifts: Gifts) -> str:
    pairs = zip(gifts, _GIFT_NOUNS, strict=True)
    return listed([counted(count, noun) for count, noun in pairs if count])


def dollars_text(dollars: int) -> str:
    return f"${dollars}" if dollars >= 0 else f"-${-dollars}"


def signed_dollars(dollars: int) -> str:
    return f"+${dollars}" if dollars >= 0 else f"−${-dollars}"
