"""The audit as a document for a data protection officer. It holds no user's id."""

import shlex

from tastedb.domain.words import counted
from tastedb.present import privacy_wording as wording
from tastedb.present.html.blocks import Answer, Card, Code, Name, Notes, Page, Section, Table
from tastedb.present.html.comparison import table
from tastedb.present.numbers import whole
from tastedb.present.privacy_wording import percent
from tastedb.warehouse.records import Record

OPTIONS = {
    "Release identical sets": (
        "Groups of at least five people share one record. True, but most likes are lost.",
        "anonymize --out release.csv",
    ),
    "Release what most of a group likes": (
        "The same groups keep more of their likes, and some rows are untrue.",
        "anonymize --out release.csv --smooth",
    ),
    "Compare before choosing": (
        "Shows what each kind of release keeps, and what attacks still find.",
        "anonymize --compare --out modes.html",
    ),
}
TOO_FEW = "This was not tested: there are too few people."


def page(audit: Record) -> Page:
    scope = wording.riskiest(audit)
    intro = (
        f"Made on {audit['date']}. It measures how far people can be recognised in this data once "
        f"their names are removed. The results are for {scope['title']}"
    )
    intro += ", which carry the highest risk." if len(audit["scopes"]) > 1 else "."
    sections = [
        _data(audit),
        _assumptions(audit, scope),
        _singling_out(audit, scope),
        _linkability(audit),
        _inference(audit, scope),
        _options(scope),
        _repeating(audit),
    ]
    return Page(
        "Privacy audit", intro, sections, _answers(audit, scope), footnotes=[audit["disclaimer"]]
    )


def _answers(audit: Record, scope: Record) -> list[Answer]:
    noun = scope["noun"]
    means = wording.knowledge(audit["known"], audit["basis"], audit["attributes"], noun)
    people = f"{scope['at_risk']:,} of {scope['users']:,} people"
    words = f"{people} can be picked out from {means}.{wording.limit(audit)}"
    answers = [Answer("Singling out", percent(audit["risk"]), words)]
    if attacks := audit["attacks"]:
        linked, inferred = attacks["linkage"][0], attacks["inference"]
        words = (
            f"of the time, a list of {linked['known']} of a person's {noun}s finds their record."
        )
        answers.append(Answer("Linkability", percent(linked["rate"]), words))
        words = (
            f"of the guesses at a person's further {noun}s are right, against "
            f"{percent(inferred['control'])} for people who are not in the data."
        )
        answers.append(Answer("Inference", percent(inferred["rate"]), words))
    return answers


def _data(audit: Record) -> Section:
    sources = Table(
        ["Source", "Holds", "Rows", "Last loaded"],
        [
            [
                Name(row["name"] or counted(row["files"], "file"), row["format"].replace("_", " ")),
                row["kind"],
                whole(row["rows_read"]),
                row["last_loaded"],
            ]
            for row in audit["sources"]
        ],
    )
    scopes = Table(
        ["Data", "People", "Items", "Exposed"],
        [
            [s["title"].capitalize(), whole(s["users"]), whole(s["items"]), percent(s["risk"])]
            for s in audit["scopes"]
        ],
    )
    cards = [
        Card("Sources", sources, "Files that could be named after a person are only counted."),
        Card("What stands for a person", scopes, "Each set of items was audited by itself."),
    ]
    return Section("What was audited", wording.attributes_known(audit), cards)


def _assumptions(audit: Record, scope: Record) -> Section:
    means = wording.knowledge(audit["known"], audit["basis"], audit["attributes"], scope["noun"])
    lines = [
        "They have the whole data set, with each name replaced by a pseudonym.",
        f"They know that a person is in it, and know {means}, without error.",
        "They guess the smallest collection that fits. A person is exposed if that is "
        "their own, and no other of its size fits.",
        "They use nothing else. Times of listening and play counts would expose more people, "
        "and so might a cleverer method.",
    ]
    return Section("What is assumed", "", [Card("Of someone who tries", Notes(lines))])


def _singling_out(audit: Record, scope: Record) -> Section:
    caption = (
        f"The share of people exposed by so many of their {scope['noun']}s, picked at random or, "
        "at worst, the most telling. With ties by lot, a lucky guess among equals counts too."
    )
    cards = [Card("People exposed", table(wording.exposure(scope)), caption, is_wide=True)]
    if scope["exposure_extrapolation"]:
        title, grid = f"Among {audit['population']:,} people", wording.extrapolation(scope)
        cards.append(Card(title, table(grid), "An estimate, not a measurement.", is_wide=True))
    return Section("Singling out", "Can one person's record be picked out?", cards)


def _linkability(audit: Record) -> Section:
    caption = (
        "A matcher is given some of a person's items, as another service might have them, and no "
        "attribute. In the control, it is given those of someone who is not in the data."
    )
    cards = [_attack(audit, "From another list", "linkage", caption)]
    if audit["linkage"]:
        caption = "A matcher is given one record, and picks its owner among everyone in the other."
        grid = wording.linkage(audit["linkage"])
        cards.append(Card("Within this data", table(grid), caption, is_wide=True))
    return Section("Linkability", "Can a record be matched to another of the same person?", cards)


def _inference(audit: Record, scope: Record) -> Section:
    caption = (
        f"Given half of a person's {scope['noun']}s, the rest of the likeliest record is "
        "guessed to be theirs. The control is people who are not in the data, so the gap is "
        "what the data gives away."
    )
    intro = "Can something new be learnt? Whoever finds a record learns all else that it holds."
    return Section("Inference", intro, [_attack(audit, "Further likes", "inference", caption)])


def _attack(audit: Record, title: str, kind: str, caption: str) -> Card:
    if not audit["attacks"]:
        return Card(title, None, TOO_FEW)
    return Card(title, table(wording.attacks(audit["attacks"], kind)), caption, is_wide=True)


def _options(scope: Record) -> Section:
    rows = [
        [Name(name, meaning), Code(f"tastedb {command} --scope {shlex.quote(scope['scope'])}")]
        for name, (meaning, command) in OPTIONS.items()
    ]
    intro = (
        "Treat the data as personal and restrict who can read it, or share a release in its place. "
        "A release has no attributes, times or counts."
    )
    return Section("Options", intro, [Card("Releases", Table(["Option", "Command"], rows))])


def _repeating(audit: Record) -> Section:
    words = ["tastedb", "audit"]
    for scope in audit["scopes"]:
        words += ["--scope", scope["scope"]]
    for name in ("known", "basis", "max_risk", "population"):
        if audit[name] not in (None, "worst"):
            words += [f"--{name.replace('_', '-')}", str(audit[name])]
    for name in audit["attributes"]:
        words += ["--attribute", name]
    words += [] if audit["attributes"] else ["--no-attributes"]
    settings = (f"{key} {'auto' if v is None else v}" for key, v in audit["settings"].items())
    rows: list[list[object]] = [
        ["Command", Code(shlex.join([*words, "--out", "audit.html"]))],
        ["Version and settings", f"tastedb {audit['version']}, {', '.join(settings)}"],
        *([f"Hash of the {s['title']}", Code(s["data_hash"])] for s in audit["scopes"]),
    ]
    intro = "The same hash, settings and version give the same figures."
    return Section("How to repeat it", intro, [Card("This audit", Table(["", ""], rows))])
