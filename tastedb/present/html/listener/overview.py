"""One listener's page."""

from tastedb.domain.scopes import LIKED
from tastedb.domain.words import counted
from tastedb.present.html.blocks import Page, Section
from tastedb.present.html.listener import company, months
from tastedb.present.html.listener.habits import Habits
from tastedb.present.html.listener.taste import Taste
from tastedb.present.wording import listing
from tastedb.recommend.subject import Subject

TOTALS = """
SELECT count(*) AS listens, min(local_time)::DATE AS first, max(local_time)::DATE AS last
FROM tastedb_core.listens
WHERE user_key = getvariable('user_key')
"""
DISCRETION = (
    "This page is personal: what is on it can single this listener out. It names nobody else."
)


def page(subject: Subject) -> Page:
    taste, habits = Taste(subject), Habits(subject)
    cards = [taste.suggestions(), habits.playlist()]
    sections = [
        taste.section(),
        habits.favourites(),
        habits.routine(),
        months.section(subject),
        company.section(subject, taste.scope if taste.has_company else None),
        Section("What to play", "Something new, and something for their busiest time.", cards),
    ]
    answers = [*taste.answers(), *habits.answers()]
    return Page(
        f"Listener {subject.user_id}", _totals(subject), sections, answers, footnotes=[DISCRETION]
    )


def _totals(subject: Subject) -> str:
    [heard] = subject.rows(TOTALS)
    parts = [
        counted(size, scope.replace("_", " ").removesuffix("s"))
        for scope, size in subject.sizes.items()
        if scope in LIKED
    ]
    if heard["listens"]:
        dates = f" from {heard['first']} to {heard['last']}" if heard["first"] else ""
        parts.append(counted(heard["listens"], "listen") + dates)
    return f"{listing(parts) or 'No likes, and no plays that count as listens'}."
