"""Failures whose message is meant for the user."""


class TasteError(Exception):
    """The work could not be done, and the warehouse is as it was."""


class UsageError(TasteError):
    """The request itself is wrong."""


class BusyError(TasteError):
    """Another program has the warehouse open for writing; a later try may work."""
