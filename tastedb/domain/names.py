"""When two spellings are one name."""

import unicodedata


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
