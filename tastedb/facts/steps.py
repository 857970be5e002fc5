from tastedb.pipeline.step import PythonStep, Table

ROLE = "ENUM('artist', 'album', 'song', 'item', 'genre', 'album_artist')"

# One row per mention and item that it names. `spelling` is a hash of the name, the subject is the
# finest item named, and `tie_breaker` decides between records of a play that are otherwise equal.
# `row_key` is a hash of the subject as written: a later weight replaces those with the same one.
MENTION_ITEMS = f"""
    mention_key INTEGER,
    role {ROLE},
    item_key INTEGER,
    spelling UBIGINT,
    is_subject BOOLEAN,
    is_merged BOOLEAN,
    artist_key INTEGER,
    album_key INTEGER,
    genre_key INTEGER,
    tie_breaker INTEGER,
    row_key UBIGINT,
    digest UBIGINT
"""

# One row per item: what one of its mentions says of it, and whether others disagree.
ITEM_VALUES = f"""
    item_key INTEGER,
    name_mention_key INTEGER,
    name_role {ROLE},
    spelling UBIGINT,
    artist_key INTEGER,
    album_key INTEGER,
    own_genre_key INTEGER,
    usual_genre_key INTEGER,
    is_name_disputed BOOLEAN,
    is_link_disputed BOOLEAN,
    digest UBIGINT
"""

# One row per artist, album, song, other item and genre. `id_order` sorts as (item_id, level) does.
ITEMS = """
    item_key INTEGER,
    level VARCHAR,
    item_id VARCHAR,
    item_name VARCHAR,
    artist VARCHAR,
    genre VARCHAR,
    genre_key INTEGER,
    id_order INTEGER,
    digest UBIGINT
"""

ITEM_KEYS = "item_key INTEGER, level VARCHAR, item_id VARCHAR"
DUPLICATES = "user_key INTEGER, play_id BIGINT, mention_key INTEGER"

STEPS = [
    PythonStep(
        name="mention_items",
        call="tastedb.facts.catalogue:mention_items",
        is_only_sql=True,
        reads=(
            "mentions",
            "credited_mentions",
            "title_matches",
            "artist_credits",
            "tastedb_raw.aliases",
        ),
        writes=(
            Table("item_keys", ITEM_KEYS, ("item_key",), keeps_rows=True, is_permanent=True),
            Table("mention_items", MENTION_ITEMS, keeps_rows=True),
        ),
    ),
    PythonStep(
        name="item_values",
        call="tastedb.facts.catalogue:item_values",
        is_only_sql=True,
        reads=("mention_items", "descriptions", "unused_mentions"),
        writes=(Table("item_values", ITEM_VALUES, keeps_rows=True),),
    ),
    PythonStep(
        name="items",
        call="tastedb.facts.catalogue:items",
        is_only_sql=True,
        reads=("tastedb_raw.mentions", "item_keys", "item_details"),
        writes=(Table("items", ITEMS, ("item_key",), keeps_rows=True),),
    ),
    PythonStep(
        name="duplicate_plays",
        call="tastedb.facts.duplicates:duplicate_plays",
        reads=(
            *("tastedb_raw.plays", "tastedb_raw.files", "tastedb_raw.loads"),
            *("tastedb_raw.episodes", "tastedb_raw.mentions", "mention_songs"),
        ),
        writes=(Table("duplicate_plays", DUPLICATES, ("play_id",)),),
        per="user",
        listeners="play_digests",
    ),
]
