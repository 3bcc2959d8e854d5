"""What can be done in the sandbox, and the text form of each action."""

import re
from dataclasses import dataclass

from game.blocks.pieces import Kind, Piece
from game.core.errors import Refused
from game.core.words import shortened
from physics import STILL_TABLE, TableMotion


@dataclass(frozen=True)
class LayOut:
    """Clears the table and lays out these pieces, which are held until the next action."""

    pieces: tuple[Piece, ...]

    def __str__(self) -> str:
        return f"lay out {'; '.join(map(_piece_text, self.pieces)) or 'nothing'}"


@dataclass(frozen=True)
class Put:
    """Adds a piece anywhere that it fits, also in the air, and lets go."""

    piece: Piece

    def __str__(self) -> str:
        return f"put {_piece_text(self.piece)}"


@dataclass(frozen=True)
class Pull:
    """Takes a piece out without touching any other, and lets go."""

    piece_id: int

    def __str__(self) -> str:
        return f"pull {self.piece_id}"


@dataclass(frozen=True)
class LetGo:
    """Lets go, and tilts or bumps the table if the shove says so."""

    shove: TableMotion = STILL_TABLE

    def __str__(self) -> str:
        if self.shove == STILL_TABLE:
            return "let go"
        tilt = f"tilt {_text(self.shove.tilt_deg)} towards {_text(self.shove.tilt_towards_deg)}"
        bump = f"bump {_text(self.shove.bump_mm_s)} towards {_text(self.shove.bump_towards_deg)}"
        return f"{tilt} and {bump}"


Action = LayOut | Put | Pull | LetGo

_NUMBER = r"[-+]?[0-9]{1,20}(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,3})?"
_THREE = ",".join([_NUMBER] * 3)
_ID = "([0-9]{1,9})"
_PIECE = re.compile(
    rf"(fixed )?({'|'.join(Kind)}) {_ID} sized ({_THREE}) at ({_THREE}) turned ({_THREE},{_NUMBER})"
)
_PULL = re.compile(rf"pull {_ID}")
_TOWARDS = rf"({_NUMBER}) towards ({_NUMBER})"
_SHOVE = re.compile(rf"tilt {_TOWARDS} and bump {_TOWARDS}")


def parse_action(text: str) -> Action:
    words = " ".join(text.lower().split())
    if words == "let go":
        return LetGo()
    if words == "lay out nothing":
        return LayOut(())
    if words.startswith("lay out "):
        return LayOut(tuple(map(_parse_piece, words.removeprefix("lay out ").split("; "))))
    if words.startswith("put "):
        return Put(_parse_piece(words.removeprefix("put ")))
    if found := _PULL.fullmatch(words):
        return Pull(int(found[1]))
    if found := _SHOVE.fullmatch(words):
        return LetGo(TableMotion(*map(float, found.groups())))
    raise Refused("not-an-action", f"{shortened(text)!r} is not an action of the sandbox.")


def _text(*numbers: float) -> str:
    return ",".join(repr(float(number) + 0.0).removesuffix(".0") for number in numbers)


def _piece_text(piece: Piece) -> str:
    name = f"{'fixed ' if piece.fixed else ''}{piece.kind} {piece.id}"
    pose = f"at {_text(*piece.at_mm)} turned {_text(*piece.quat)}"
    return f"{name} sized {_text(*piece.size_mm)} {pose}"


def _parse_piece(text: str) -> Piece:
    if not (found := _PIECE.fullmatch(text)):
        raise Refused("not-an-action", f"{shortened(text)!r} does not describe a piece.")
    fixed, kind, piece_id, *numbers = found.groups()
    length, width, height, x, y, z, qx, qy, qz, qw = map(float, ",".join(numbers).split(","))
    size_mm, quat = (length, width, height), (qx, qy, qz, qw)
    try:
        return Piece(int(piece_id), Kind(kind), size_mm, (x, y, z), quat, bool(fixed))
    except ValueError as problem:
        raise Refused("not-an-action", f"Piece {piece_id} cannot be: {problem}.") from None
