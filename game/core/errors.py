"""The failures that users are meant to read. Anything else is a bug of ours."""


class BadInput(Exception):
    """A file, flag or list that cannot be used. Commands exit with status 2."""

    def __init__(self, cause: str, source: object = "", place: str = "") -> None:
        super().__init__(cause, str(source), place)
        self.cause = cause
        self.source = str(source)
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.source, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


class RunFailed(Exception):
    """Good input, but the work could not be finished. Commands exit with status 1."""


class Refused(Exception):
    """An action that the rules do not allow. `rule` is a stable code, `reason` a sentence."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason

    def __str__(self) -> str:
        return self.reason
