"""What the statics say of places that are only being thought about."""

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind, Piece
from game.blocks.placement import Place
from game.tummple.collapse import play_out
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from physics import Body, CandidateChecker, loose_bodies


class Foresight:
    def __init__(self, rules: TummpleRules, state: TummpleState) -> None:
        self.structure = rules.structure(state)
        self._rules, self._state = rules, state
        self._prospect = CandidateChecker(self.structure.bodies, self.structure.settings)
        self._pieces: dict[Place, Piece] = {}

    def piece(self, place: Place) -> Piece:
        if place not in self._pieces:
            self._pieces[place] = self._rules.ghost(self._state, place).piece
        return self._pieces[place]

    def body(self, place: Place) -> Body:
        return body_of(self.piece(place), self._rules.config)

    def is_safe(self, place: Place, *then: Body) -> bool:
        return self._prospect.stands_with(self.body(place), *then)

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
