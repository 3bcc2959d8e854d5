"""`tabletop resume`"""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import AsJson
from game.cli.output import warn
from game.core.errors import BadInput

if TYPE_CHECKING:
    from game.core.records.recorded_game import RecordedGame


def resume(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="By default, the latest unfinished game."),
    ] = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="Let bots finish their game, with no window.")
    ] = False,
    own_bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="bot:FILE.py:CLASS", help="Your own bot, if it plays."),
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Go on in a new copy, and leave the original as it is."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Carry on an unfinished game."""
    from game.catalog import find_game
    from game.core.own_bots import with_own_bots
    from game.core.records.recorded_game import RecordedGame

    if as_json and not headless:
        raise BadInput("this goes with --headless", "--json")
    path = file or _latest_unfinished()
    with RecordedGame.resume(
        path, lambda name: with_own_bots(find_game(name), own_bots or ())[0]
    ) as recorded_game:
        if recorded_game.seed_hash and recorded_game.manager.result is None:
            raise BadInput("this is a network game: carry it on with host --resume", path)
        if record:
            recorded_game.writer.move_to(record)
        if recorded_game.notice:
            warn(recorded_game.notice)
        if headless:
            _finish(recorded_game, as_json)
        else:
            from game.desktop.frontend.registry import open_play_screen
            from game.desktop.launch import open_window

            open_window(lambda app: open_play_screen(app, recorded_game))


def _latest_unfinished() -> Path:
    from game.catalog import find_game
    from game.core.paths import records_folder
    from game.core.records.library import recent_records

    for record in recent_records(find_game):
        if record.can_go_on:
            return record.file.path
    raise BadInput("there is no unfinished game here", records_folder())


def _finish(recorded_game: "RecordedGame", as_json: bool) -> None:
    from game.cli.match_setup import refuse_people, report_game
    from game.core.tournament import finish

    if recorded_game.manager.result is None:
        refuse_people(
            recorded_game.manager.setup, "Resume it without --headless.", recorded_game.writer.path
        )
    played = finish(recorded_game)
    # That of a network game is in the record's last line, and not in its set-up.
    setup = played.setup.with_seed(recorded_game.seed or 0)
    report_game(dataclasses.replace(played, setup=setup), as_json)
