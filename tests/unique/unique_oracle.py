"""The definitions on plain sets. `liked` maps each user to a set of items."""

import random
from collections import defaultdict
from itertools import combinations

import pyarrow as pa


def likes(liked, column="artist_id"):
    pairs = [(user, item) for user, items in liked.items() for item in sorted(items)]
    return pa.table(list(zip(*pairs, strict=True)), names=["user_id", column])


def dense(seed, users, items):
    draw = random.Random(seed)
    return {
        str(user): set(map(str, draw.sample(range(items), draw.randint(1, items * 2 // 3))))
        for user in range(users)
    }


class Oracle:
    def __init__(self, liked):
        self.liked = liked
        self.fans = defaultdict(set)
        for user, items in liked.items():
            for item in items:
                self.fans[item].add(user)

    def crowd(self, items):
        return len(set.intersection(*(self.fans[item] for item in items)))

    def with_crowds(self, items):
        return [(item, self.crowd(items[: at + 1])) for at, item in enumerate(items)]

    def greedy(self, user):
        crowd, left, chosen = set(self.liked), set(self.liked[user]), []
        while left:
            best = min(left, key=lambda i: (len(self.fans[i] & crowd), len(self.fans[i]), i))
            crowd &= self.fans[best]
            left.remove(best)
            chosen.append(best)
            if len(crowd) == 1:
                return chosen
        return []

    def minimum_size(self, user):
        items = self.liked[user]
        if self.crowd(items) > 1:
            return None
        for size in range(1, len(items) + 1):
            if any(self.crowd(subset) == 1 for subset in combinations(items, size)):
                return size

    def check_fingerprint(self, user, trail):
        """`trail` is a list of (item, crowd so far)."""
        items = [item for item, _ in trail]
        assert len(set(items)) == len(items) and set(items) <= self.liked[user]
        assert trail == self.with_crowds(items)
        assert [crowd == 1 for _, crowd in trail] == [False] * (len(trail) - 1) + [True]
