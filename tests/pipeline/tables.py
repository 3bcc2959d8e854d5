"""Positions for tests, made from a few words."""

import functools
import json

import pytest

from game.core.chance import Chance
from game.core.config import load_config
from game.core.errors import Refused
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.turns import TurnManager
from game.pipeline.actions import SetUp
from game.pipeline.game import GAME
from game.pipeline.names import INNER_SPACES, PromptKind, Space, Upgrade
from game.pipeline.network import Network
from game.pipeline.oil import GRADES, Barrel, parse_barrels
from game.pipeline.perks import basic_perks, levels_held
from game.pipeline.rules import PipelineRules
from game.pipeline.state import Turn, UpgradePile, empty_contract, replaced
from game.pipeline.tiles import PORT_LETTERS, TILES, TURNS, LaidTile, TilePlace, halves
from game.pipeline.values import rated_pipelines


@functools.cache
def _config(presets, changes):
    return load_config(GAME, [*presets, Document(json.loads(changes), "test")])


def config_with(*presets, **changes):
    return _config(presets, json.dumps(changes))


def manager_for(bots, seed, *presets, **changes):
    players = GAME.seat([f"bot:{level}" for level in bots])
    return TurnManager(MatchSetup(GAME, config_with(*presets, **changes), players, seed))


def barrels(text):
    return parse_barrels(text) if text else ()


def _half_text(half):
    segments = {
        frozenset(PORT_LETTERS[p] for p in (port, to)): c for port, (to, c) in enumerate(half)
    }
    return {(ports, colour.letter) for ports, colour in segments.items()}


def drawn_tile(first_cell, first, second_cell, second):
    """The tile whose halves are written like `WE:T NS:O`."""
    wanted = {
        cell: {(frozenset(word[:2]), word[3]) for word in text.split()}
        for cell, text in ((first_cell, first), (second_cell, second))
    }
    places = [TilePlace(*cell, turns) for cell in wanted for turns in TURNS]
    return next(
        LaidTile(tile, place)
        for place in places
        for tile in TILES
        if dict(zip(place.cells, map(_half_text, halves(tile, place.turns)), strict=True)) == wanted
    )


EXAMPLE_NETWORK = Network(
    (
        drawn_tile((0, 0), "WE:T NS:O", (1, 0), "WE:T NS:S"),
        drawn_tile((2, 0), "WS:T NE:O", (2, 1), "NW:T ES:S"),
        drawn_tile((0, 1), "ES:T NW:O", (1, 1), "WE:T NS:T"),
        drawn_tile((0, 2), "NE:T WS:S", (1, 2), "NW:T ES:O"),
    )
)


def straight_lines(text):
    """Such as `T9* O4`: the nth runs east from (0, 2n); a star puts a machine before it."""
    tiles, machines = [], []
    for row, word in enumerate(text.split()):
        colour, length, y = word[0], int(word[1:].rstrip("*")), 2 * row
        other = "O" if colour != "O" else "S"
        tiles += [
            LaidTile(f"WE-{colour}{other}{other}", TilePlace(x, y, 0))
            for x in range(0, length - 1, 2)
        ]
        if length % 2:
            tiles.append(LaidTile(f"NE-{other}{colour}{other}", TilePlace(length - 1, y, 0)))
        if word.endswith("*"):
            tiles.append(LaidTile(f"WE-{other * 3}", TilePlace(-2, y, 0)))
            machines.append((-1, y))
    return Network(tuple(tiles), tuple(machines))


class Table:
    """Seat 0's first turn. Every colour's steps cost 4, 5, 6, and all upgrades are in play.

    The arms are the Crude Market with Upgrades, 1 with Tanks, 2 with Machines, 3 with Contracts.
    """

    def __init__(self, *presets, seats=2, **changes):
        self.config = config_with(*presets, **changes)
        self.rules = rules = PipelineRules(self.config, seats)
        state = rules.initial()
        state = rules.advance(
            state, rules.judge(state, SetUp(), rules.resolve(state, SetUp(), Chance(1)))
        )
        players = tuple(player._replace(tanks=(2, 1, 1, 1)) for player in state.players)
        self.state = state._replace(
            stage=PromptKind.TURN, turn=Turn(0), order=tuple(range(seats)), players=players
        )
        piles = tuple(UpgradePile(upgrade, (3, 1, 1), True) for upgrade in Upgrade)
        self.board(costs=((4, 5, 6),) * 3, inner=INNER_SPACES, upgrades=piles, cards=())

    @property
    def me(self):
        return self.state.players[0]

    @property
    def oil(self):
        return "".join(sum(self.me.barrels, ()))

    @property
    def offered(self):
        return [str(action) for action in self.rules.choices(self.state)]

    def board(self, **parts):
        self.state = self.state._replace(board=self.state.board._replace(**parts))
        return self

    def at(self, year, round):
        self.state = self.state._replace(year=year, round=round)
        return self

    def give(self, seat=0, oil=None, lines=None, contracts=None, levels=None, **parts):
        if oil is not None:
            held = sorted(barrels(oil))
            parts["barrels"] = tuple(tuple(b for b in held if b.grade == g) for g in GRADES)
        if lines is not None:
            parts["network"] = straight_lines(lines)
        if contracts is not None:
            parts["contracts"] = tuple(empty_contract(barrels(text)) for text in contracts.split())
        if levels is not None:
            parts["upgrades"] = tuple(
                Upgrade(u) for u, count in levels.items() for _ in range(count)
            )
            parts["perks"] = basic_perks(self.config)
            for level in levels_held(self.config, parts["upgrades"]):
                parts["perks"] = parts["perks"].with_level(level)
        player = self.state.players[seat]._replace(**parts)
        self.state = self.state._replace(players=replaced(self.state.players, seat, player))
        return self

    def hold(self, contracts):
        players = replaced(self.state.players, 0, self.me._replace(contracts=contracts))
        self.state = self.state._replace(players=players)
        return self

    def orders(self, *rows):
        return self.board(orders=tuple(tuple(map(barrels, row.split())) for row in rows))

    def stock(self, market, kind, spaces):
        """Leaves barrels on exactly these spaces of a row."""
        markets = []
        for rows in self.state.markets:
            if rows is self.state.rows(Space(market)):
                row = self.state.row(Space(market), Barrel(kind))
                oil = tuple(row.kind.colour if n in spaces else None for n in range(len(row.oil)))
                rows = replaced(rows, rows.index(row), row._replace(oil=oil))
            markets.append(rows)
        self.state = self.state._replace(markets=tuple(markets))
        return self

    def stocked_prices(self, market, kind):
        row = self.state.row(Space(market), Barrel(kind))
        return [price for price, colour in zip(row.prices, row.oil, strict=True) if colour]

    def values(self, colour):
        rated = rated_pipelines(self.config, self.state, 0)
        return sorted((r.value for r in rated if r.pipeline.colour == colour), reverse=True)

    def play(self, *texts):
        """Each action must also be on offer."""
        for text in texts:
            action = self.rules.parse_action(text)
            self.rules.check(self.state, action)
            assert action in self.rules.choices(self.state), text
            self.state = self.rules.after(self.state, action)
        return self

    def refuses(self, text, rule):
        action = self.rules.parse_action(text)
        with pytest.raises(Refused) as refusal:
            self.rules.check(self.state, action)
        assert refusal.value.rule == rule
        assert action not in self.rules.choices(self.state)
        return self

    def take_first(self, *starts):
        """Plays the first choices that begin with one of `starts`, for as long as there are any."""
        played = []
        while found := [text for text in self.offered if text.startswith(starts)]:
            self.play(found[0])
            played.append(found[0])
        return played

    def end_round(self):
        """Whoever has yet to act passes."""
        start = self.state.year, self.state.round
        while self.state.stage is PromptKind.TURN and (self.state.year, self.state.round) == start:
            self.play("pass" if "pass" in self.offered else self.offered[-1])
        return self

    def end_year(self):
        self.at(self.state.year, self.config.rounds_per_year[self.state.year - 1]).end_round()
        if self.state.stage is PromptKind.REFRESH:
            (action,) = self.rules.choices(self.state)
            draw = self.rules.resolve(self.state, action, Chance(2))
            self.state = self.rules.advance(self.state, self.rules.judge(self.state, action, draw))
        return self
