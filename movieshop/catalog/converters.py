"""`<text:name>` in a URL: any text at all, as one segment of the path."""

import re
from urllib.parse import unquote

# Servers decode %2F before routing and browsers resolve "..", so these get an escape of our own.
_UNSAFE = re.compile(r"[/\\~%\x00-\x1f]|^\.(?=\.?$)")


class TextConverter:
    regex = "[^/]+"

    def to_url(self, value: object) -> str:
        return _UNSAFE.sub(lambda match: f"~{ord(match[0]):02X}", str(value))

    def to_python(self, value: str) -> str:
        text = unquote(value.replace("%", "%25").replace("~", "%"))
        if "\0" in text:
            raise ValueError("No database text holds a NUL.")
        return text
