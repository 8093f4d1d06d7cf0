"""The one error that reading a file raises."""

from ..errors import InvalidInput


class FileError(InvalidInput):
    """Names the file, the line and the cause, and the command's option that settles it, if any."""

    def __init__(self, name: str, line: int | None, cause: str, *, option: str = "") -> None:
        super().__init__(name, line, cause)
        self.place = name if line is None else f"{name}, line {line}"
        self.line = line
        self.cause = cause
        self.option = option

    @property
    def problem(self) -> str:
        """The message for a page, where there are no options to pass."""
        return f"{self.place}: {self.cause}."

    def __str__(self) -> str:
        return f"{self.problem} Pass {self.option}." if self.option else self.problem


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, with control characters spelled out."""
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")
