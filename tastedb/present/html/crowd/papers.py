"""The figures that the two papers state, to be shown beside ours. None is read off a chart."""

CITATIONS = (
    "Fingerprints follow Matrosova, Moussallam, Louail and Bodini, “Depict or Discern? "
    "Fingerprinting Musical Taste from Explicit Preferences”, TISMIR 7(1), 2024, which studied "
    "about a million Deezer users.",
    "Listening profiles follow Guidotti, Rossetti and Pedreschi, “Audio Ergo Sum: A Personal Data "
    "Model for Musical Preferences”, 2016, which studied the last 200 listens of about 30,000 "
    "Last.fm users.",
)

OTHER_EMBEDDINGS = "Its embeddings differ from ours, so the figures do not compare directly."
_FROM_EMBEDDINGS = ("representative", "figure_10", "still_identifiable")

_FINDINGS = {
    "liked_artists": {
        "identifiable": "58% of 871,248 users, by liked artists.",
        "by_size": "15% of users with 5 artists or fewer; over 95% of those with more than 25.",
        "sizes": "2.3 artists on average by the greedy method, and 6.7 at random.",
        "representative": "No, by another test: 10% accuracy for k-medoids, 3% for unique items.",
        "figure_10": "On average 10% against 3% by item, and 50% against 42% by genre.",
        "still_identifiable": "279,435 of 507,037 identifiable users (55%) stay so by k-medoids.",
        "popularity": "The less popular an artist, the likelier it is to be in a fingerprint.",
        "fingerprint_genres": "Hip-hop, pop, rock and electronic are rarer in fingerprints.",
        "reach": "A user with 750 to 1,000 artists covers 1% of users on average.",
        "power_overlap": "Of those covered by 1,000 artists or more, 93% are also by 100–1,000.",
        "fans": "Median 1, mean about 38, at most 86,877.",
        "likes": "Median 10, mean 26, at most 7,497.",
        "genres": "Rock, hip-hop, pop and electronic lead.",
        "bins": "116, 308, 676, 1,865, 7,925 and 575,622 artists in its six bins.",
    },
    "liked_songs": {
        "identifiable": "90% of 889,017 users, by liked songs.",
        "sizes": "1.4 songs on average by the greedy method, and 3.6 at random.",
        "fans": "Median 1, mean about 18, at most 75,453.",
        "likes": "Mean 215.",
    },
    "streamed_artists": {
        "identifiable": "97% by a year of streamed artists.",
        "sizes": "1.4 artists on average by the greedy method, for a year of streams.",
    },
}


def finding(scope: str, topic: str) -> str:
    stated = _FINDINGS.get(scope, {}).get(topic, "")
    return f"{stated} {OTHER_EMBEDDINGS}" if stated and topic in _FROM_EMBEDDINGS else stated


# Matrosova et al., table 2: users, identifiable share, mean greedy size, mean random size.
SUBSAMPLES = {
    "liked_artists": [
        (1000, 0.873, 1.3, 2.4), (10_000, 0.775, 1.6, 3.5),
        (100_000, 0.677, 1.9, 4.9), (871_248, 0.581, 2.3, 6.7),
    ],
    "liked_songs": [
        (1000, 0.968, 1.0, 1.7), (10_000, 0.944, 1.1, 2.2),
        (100_000, 0.92, 1.3, 2.9), (889_017, 0.899, 1.4, 3.6),
    ],
}  # fmt: skip
# Section 4.3.1 and figure 5: the share covered by users with at least so many items.
COVERAGE = {"liked_artists": {100: 0.41, 250: 0.40, 1000: 0.32}}
WINDOWS = {"streamed_artists_month": 0.95, "streamed_artists_year": 0.97}
# Table 3, for k-medoids on liked artists, by the lower end of the band of collection sizes.
ACCURACY_BY_SIZE = {
    "item": {1: 0.08, 25: 0.25, 50: 0.28, 75: 0.30, 100: 0.32, 150: 0.37},
    "genre": {1: 0.40, 25: 0.73, 50: 0.78, 75: 0.81, 100: 0.83, 150: 0.97},
}
# Table 4: mean item accuracy and mean optimal k.
ACCURACY_BY_SCOPE = {
    "liked_artists": (0.09, 2.66),
    "streamed_artists_day": (0.07, 1.86),
    "streamed_artists_week": (0.13, 5.03),
    "streamed_artists_month": (0.26, 8.82),
    "streamed_artists_year": (0.35, 9.73),
}

# Guidotti et al., sections 4.1 and 4.4: typical values, over 200 listens each.
TYPICAL = {
    ("song", "count"): 140, ("artist", "count"): 60, ("album", "count"): 70, ("genre", "count"): 10,
    ("artist", "set_size"): 10, ("genre", "set_size"): 3,
}  # fmt: skip
