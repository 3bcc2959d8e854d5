"""`tabletop simulate`"""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.options import (
    MAX_SEED_FLAG,
    MAX_WORKERS,
    PLAYERS_HELP,
    AsJson,
    GameName,
    RulesList,
)
from game.cli.output import print_table, say

MAX_GAMES = 1_000_000


def simulate(
    game_name: GameName,
    players: Annotated[str, typer.Option(metavar="LIST", help=PLAYERS_HELP)] = "bot:easy,bot:easy",
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, metavar="N", help="How many.")] = 1,
    seed: Annotated[
        int,
        typer.Option(min=-MAX_SEED_FLAG, max=MAX_SEED_FLAG, metavar="S", help="Game i uses S + i."),
    ] = 0,
    rules: RulesList = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each game there, as GAME-SEED.jsonl.")
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="Games played at once.")
    ] = 1,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move every player up one seat after each game.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Let bots play, with no window."""
    from game.catalog import find_game
    from game.cli.match_setup import refuse_people, report_game, setup_from_flags
    from game.core.tournament import Standing, Tournament, add_to_standings

    setup = setup_from_flags(find_game(game_name), players, rules, seed)
    refuse_people(setup, "Only bots play here, such as bot:easy.", "--players")
    standings = {player: Standing() for player in setup.players}
    for played in Tournament(setup, games, rotate, record).play(workers):
        report_game(played, as_json)
        add_to_standings(standings, played)
    if not as_json:
        rows = [
            (
                player.name,
                f"{standing.wins:,.1f}".removesuffix(".0"),
                f"{standing.wins / games:.1%}",
                " to ".join(f"{end:.1%}" for end in standing.interval),
                f"{standing.total_score / games:.1f}",
            )
            for player, standing in standings.items()
        ]
        say()
        print_table(("Player", "Wins", "Win rate", "95% interval", "Mean score"), rows)
