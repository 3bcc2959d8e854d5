"""Names for groups of pieces."""

from collections.abc import Iterable

from game.core.words import counted, listed
from game.pipeline.oil import Barrel
from game.pipeline.perks import Gifts

ORDINALS = ("first", "second", "third", "fourth")

_GIFT_NOUNS = ("government tile", "shop tile", "tank", "machine")


def barrels_text(barrels: Iterable[Barrel]) -> str:
    """Such as "2 mid orange and 1 high silver"."""
    every = list(barrels)
    return listed([f"{every.count(barrel)} {barrel.words}" for barrel in dict.fromkeys(every)])


def gifts_text(gifts: Gifts) -> str:
    pairs = zip(gifts, _GIFT_NOUNS, strict=True)
    return listed([counted(count, noun) for count, noun in pairs if count])


def dollars_text(dollars: int) -> str:
    return f"${dollars}" if dollars >= 0 else f"-${-dollars}"


def signed_dollars(dollars: int) -> str:
    return f"+${dollars}" if dollars >= 0 else f"−${-dollars}"
