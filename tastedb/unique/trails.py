"""What a search kernel gives back for a batch of users."""

from typing import NamedTuple

import numpy as np

from tastedb.collections import Collections, Numbers


class Trails(NamedTuple):
    """User i's fingerprint is `items[starts[i]:starts[i + 1]]`, each with the crowd so far."""

    starts: Numbers
    items: Numbers
    crowds: Numbers
    verdicts: Numbers
    """One number for each user, whose meaning is the method's own."""


def room_for(held: Collections, users: Numbers) -> Trails:
    items = int((held.user_starts[users + 1] - held.user_starts[users]).sum())
    return Trails(
        np.zeros(len(users) + 1, np.int32),
        np.empty(items, np.int32),
        np.empty(items, np.int32),
        np.zeros(len(users), np.int32),
    )
