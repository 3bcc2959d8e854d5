"""The system's clipboard, which Panda3D does not reach."""

import copykitten


def copy(text: str) -> bool:
    """Tells whether there was a clipboard to copy to."""
    try:
        copykitten.copy(text)
    except copykitten.CopykittenError:
        return False
    return True


def paste() -> str:
    """Empty if the clipboard holds no text."""
    try:
        return copykitten.paste()
    except copykitten.CopykittenError:
        return ""
