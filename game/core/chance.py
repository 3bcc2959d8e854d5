"""Seeded chance that is the same in any process, on any version of Python."""

import hashlib
import random
import secrets
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

MAX_SEED = 2**63 - 1


def derive(*parts: object) -> int:
    """A 128-bit number that depends on the parts' text alone and does not give them away."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=16).digest(), "big")


def fresh_seed() -> int:
    # Nine digits are easy to read out to a friend.
    return secrets.randbelow(10**9)


def bot_generator(seed: int, step_number: int) -> random.Random:
    """A generator for one decision, so that a resumed bot chooses as it would have."""
    return random.Random(derive("bot", seed, step_number))


class Chance:
    """The game's draws. The seed and the count of draws so far are all its state."""

    def __init__(self, seed: int, draws: int = 0) -> None:
        self._seed = seed
        self.draws = draws

    def below(self, count: int) -> int:
        """One of 0 to `count` - 1, each equally likely."""
        self.draws += 1
        return derive("draw", self._seed, self.draws) % count

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """`count` different options, in the order drawn."""
        pool = list(options)
        return [pool.pop(self.below(len(pool))) for _ in range(count)]
