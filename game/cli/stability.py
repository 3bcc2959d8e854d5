"""`tabletop stability`"""

import enum
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import AsJson, RulesList
from game.cli.output import print_json, print_table, progress_bar, say, warn
from game.core.errors import BadInput

if TYPE_CHECKING:
    from game.lab import Judgement, Structure

_LONGEST_FILE_STEM = 60


class Engine(enum.StrEnum):
    AUTO = "auto"
    BULLET = "bullet"


def stability(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A structure file, or a ready-made one's name.")
    ],
    quick: Annotated[
        bool, typer.Option("--quick", help="Give verdicts only: do not play out a fall.")
    ] = False,
    margin: Annotated[
        bool, typer.Option("--margin", help="Find the least tilt that moves something.")
    ] = False,
    engine: Annotated[
        Engine | None,
        typer.Option(case_sensitive=False, help="bullet skips the statics, for comparison."),
    ] = None,
    rules: RulesList = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each fall there, for `replay`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Tell whether structures stand or fall."""
    from game.lab import judge, load_structures

    chosen_engine = [{"physics": {"engine": engine.value}}] if engine else []
    structures = load_structures(file, [*(rules or []), *chosen_engine])
    if record:
        _make_folder(record)
    rows = []
    with progress_bar("Judging") as show_progress:
        for structure in structures:
            judgement = judge(structure, quick, margin)
            fields = _fields(judgement, margin)
            if record and judgement.verdict == "falls":
                fields["record"] = str(_record(structure, record))
            if as_json:
                print_json(fields)
            else:
                rows.append(_cells(fields, quick, margin, bool(record)))
                show_progress(len(rows), len(structures))
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    if len(rows) > 1:
        falling = sum(row["Verdict"] == "falls" for row in rows)
        say(f"Standing: {len(rows) - falling}. Falling: {falling}.")


def _fields(judgement: "Judgement", margin: bool) -> dict[str, object]:
    fields: dict[str, object] = {"name": judgement.name, "verdict": judgement.verdict}
    fields["seconds"] = round(judgement.seconds, 6)
    if judgement.moved is not None:
        fields |= {"moved": judgement.moved, "came_to_rest": judgement.came_to_rest}
    if least := judgement.margin:
        towards_deg = None if least.towards_deg is None else round(least.towards_deg, 1) % 360
        fields |= {"tilt_deg": round(least.tilt_deg, 4), "tilt_towards_deg": towards_deg}
        fields["first_to_move"] = least.first_to_move
    elif margin:
        warn(f"{judgement.name}: too many pieces share their load for the margin to be found.")
        fields |= dict.fromkeys(("tilt_deg", "tilt_towards_deg", "first_to_move"))
    return fields


def _cells(fields: dict[str, object], quick: bool, margin: bool, record: bool) -> dict[str, object]:
    cells = {"Structure": fields["name"], "Verdict": fields["verdict"]}
    if not quick:
        unrest = "" if fields["came_to_rest"] else " (did not come to rest)"
        cells["Pieces that moved"] = _runs(fields["moved"]) + unrest
    if margin:
        tilt_deg, towards_deg = fields["tilt_deg"], fields["tilt_towards_deg"]
        cells["Least tilt"] = "unknown" if tilt_deg is None else f"{tilt_deg:.2f}°"
        cells["Towards"] = "" if towards_deg is None else f"{towards_deg:.0f}°"
        cells["First to give way"] = _runs(fields["first_to_move"])
    cells["Seconds"] = f"{fields['seconds']:.3f}"
    return cells | ({"Record": fields.get("record", "")} if record else {})


def _runs(indexes: object) -> str:
    """Such as 1, 4-7."""
    runs: list[list[int]] = []
    for index in indexes if isinstance(indexes, tuple) else ():
        if runs and runs[-1][-1] == index - 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    return ", ".join("-".join(map(str, run)) for run in runs)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise BadInput("this is a file, not a folder", folder) from None
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", folder) from None


def _record(structure: "Structure", folder: Path) -> Path:
    from game.core.files.keep import unused_path
    from game.core.records.format import SUFFIX
    from game.sandbox.game import record_fall

    # The ending keeps a name such as "con" from being one that Windows reserves.
    words = re.findall(r"\w+", structure.name, re.ASCII)
    stem = f"{'-'.join(words)[:_LONGEST_FILE_STEM] or 'structure'}-fall"
    path = unused_path(folder, stem, SUFFIX)
    record_fall(path, structure.config, structure.pieces)
    return path
