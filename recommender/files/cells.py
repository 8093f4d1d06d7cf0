"""Text on its way into and out of a table."""

import unicodedata

FORMULA_MARKS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def clean_text(cell: str) -> str:
    """Trim a cell, and undo what copying from a web page or from macOS does to it."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ")
    return cell.strip()


def keyword(cell: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell).casefold()))


def safe_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    runs = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_MARKS)
    return f"'{text}" if runs else text
