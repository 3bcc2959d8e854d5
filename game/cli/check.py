"""`tabletop check`"""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.output import say


def check(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Rules, structures, experiments, accelerograms, records or settings.",
        ),
    ],
) -> None:
    """Validate any of our files."""
    from game.cli.checking import check_file

    for path in files:
        say(f"{path}: {check_file(path)}")
