"""What the statics say of places that are only being thought about."""

from collections.abc import Iterator
from dataclasses import replace

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind, Piece
from game.blocks.placement import Place
from game.tummple.collapse import play_out
from game.tummple.hand import sway_mm, swayed
from game.tummple.placing import trial_ghost
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from physics import Body, CandidateChecker, loose_bodies


class Foresight:
    def __init__(self, rules: TummpleRules, state: TummpleState, room: float = 0) -> None:
        """`room` is the share of the sway that a place's margin must allow for."""
        self.structure = rules.structure(state)
        self._rules, self._state = rules, state
        self._room = room
        self._checker = CandidateChecker(self.structure.bodies, self.structure.settings)
        self._pieces: dict[Place, Piece] = {}

    def piece(self, place: Place) -> Piece:
        if place not in self._pieces:
            piece = trial_ghost(self.structure, place).piece
            self._pieces[place] = replace(piece, id=self._state.next_id)
        return self._pieces[place]

    def body(self, place: Place) -> Body:
        return body_of(self.piece(place), self._rules.config)

    def is_safe(self, place: Place, *then: Body) -> bool:
        return self._checker.stands_with(self.body(place), *then)

    def seems_safe(self, place: Place, weight_share: float) -> bool:
        """To someone who takes the piece for that share of its true weight."""
        body = self.body(place)
        return self._checker.stands_with(replace(body, mass_g=body.mass_g * weight_share))

    def strays(self, place: Place) -> Iterator[Place]:
        """Where the hand might set the piece instead, to each side. None, if it is exact."""
        if self._room:
            room_mm = self._room * sway_mm(self.structure, place)
            for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                yield swayed(self.structure, place, (x * room_mm, y * room_mm))

    def has_margin(self, place: Place) -> bool:
        return all(map(self.is_safe, self.strays(place)))

    def bricks_loosened(self, place: Place) -> int:
        pieces = (*self._state.pieces, self.piece(place))
        loose = loose_bodies([*self.structure.bodies, self.body(place)], self.structure.settings)
        return sum(pieces[index].kind is Kind.BRICK for index in loose)

    def bricks_lost(self, place: Place) -> int:
        """Plays the fall out, which is slow."""
        pieces = (*self._state.pieces, self.piece(place))
        stages = play_out(self._rules.config, pieces).stages
        off = {piece_id for stage in stages for piece_id in stage.off}
        return sum(piece.kind is Kind.BRICK and piece.id in off for piece in pieces)
