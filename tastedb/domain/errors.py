"""Failures whose message is meant for the user."""


class TasteError(Exception):
    """The work could not be done, and the warehouse is as it was."""


class UsageError(TasteError):
    """The request itself is wrong."""


class BusyError(TasteError):
    """Another program has the warehouse open for writing; a later try may work."""


def without_excerpt(error: Exception) -> str:
    """DuckDB's excerpt would show the statement that was built around a user's query."""
    return str(error).partition("\n\nLINE ")[0]
