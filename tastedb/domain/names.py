"""When two spellings are one name, or one user's id."""

import re
import unicodedata

NOT_PLAIN = "[^ -_a-~]|  |''"
"""Where this pattern finds nothing in a name, folding it is the same as lowering its case."""

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff9-\ufffb\U000e0000-\U000e0fff]"
)
# NFKC turns an acute accent that stands for an apostrophe into a space and a combining accent.
_APOSTROPHE = re.compile(r"[`\u02b9\u02bb-\u02bd\u2018-\u201b\u2032\u2035\u2039\u203a]|(^| )\u0301")
_QUOTE = re.compile(r"[\xab\xbb\u02ba\u201c-\u201f\u301d-\u301f]|''")
_HYPHEN = re.compile(r"[\u2010-\u2015\u2043\u2212]")
_MARGINS = re.compile(r"^[\s\ufeff\0]+|[\s\ufeff\0]+$")


def fold(name: str) -> str:
    return unify_punctuation(unicodedata.normalize("NFKC", name).casefold().strip())


def unify_punctuation(name: str) -> str:
    """One kind of apostrophe, quote, hyphen and space. A wholly invisible name stays as it is."""
    visible = _INVISIBLE.sub("", name)
    unified = _HYPHEN.sub("-", _QUOTE.sub('"', _APOSTROPHE.sub("'", visible)))
    return " ".join(unified.split()) or name


def user_id_of(text: str) -> str:
    """The id under which a load stores a user who is written so."""
    return unicodedata.normalize("NFC", _MARGINS.sub("", text))


def decomposed(user_id: str) -> str:
    """The other Unicode form of an id, in which format 1 may have recorded a forgotten user."""
    return unicodedata.normalize("NFD", user_id)
