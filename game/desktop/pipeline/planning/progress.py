"""How far the player has got in learning Pipeline. Kept between runs."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from game.core.files.keep import keep, load_kept
from game.core.files.models import Model
from game.core.paths import user_data_folder


class Learning(Model):
    chapters_done: Annotated[tuple[str, ...], Field(max_length=100)] = ()
    # Unless the player has chosen, the coach stays for one whole game.
    coach: Literal["first game", "always", "never"] = "first game"


def learning_path() -> Path:
    return user_data_folder() / "pipeline-course.yaml"


def load_learning() -> tuple[Learning, str]:
    """With a notice to show if the file was damaged."""
    return load_kept(Learning, learning_path())


def change_learning(**changes: object) -> None:
    """Raises `BadInput` if it cannot be written."""
    keep(load_learning()[0].model_copy(update=changes), learning_path())
