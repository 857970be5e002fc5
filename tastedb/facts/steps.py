from tastedb.pipeline.step import PythonStep, Table

# One row per mention and item that it names. `spelling` is a hash of the name, the subject is the
# finest item named, and `tie_breaker` decides between records of a play that are otherwise equal.
CLAIMS = """
    mention_key INTEGER,
    role ENUM('artist', 'album', 'song', 'item', 'genre', 'album_artist'),
    item_key INTEGER,
    spelling UBIGINT,
    is_subject BOOLEAN,
    is_described BOOLEAN,
    is_merged BOOLEAN,
    artist_key INTEGER,
    album_key INTEGER,
    genre_key INTEGER,
    tie_breaker INTEGER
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

STEPS = [
    PythonStep(
        name="claims",
        call="tastedb.facts.catalogue:claims",
        reads=(
            *("tastedb_raw.mentions", "tastedb_raw.descriptions", "tastedb_raw.aliases"),
            *("artist_bearers", "artist_merges", "namesakes"),
        ),
        writes=(
            Table(
                "item_keys",
                "item_key INTEGER, level VARCHAR, item_id VARCHAR",
                keeps_rows=True,
                is_permanent=True,
            ),
            Table("claims", CLAIMS, keeps_rows=True),
            Table("claims_basis", "last_mention_key INTEGER, digest HUGEINT", keeps_rows=True),
        ),
    ),
    PythonStep(
        name="items",
        call="tastedb.facts.catalogue:items",
        reads=("tastedb_raw.mentions", "item_keys", "item_details"),
        writes=(Table("items", ITEMS, keeps_rows=True),),
    ),
    PythonStep(
        name="repeated_plays",
        call="tastedb.facts.repeats:repeated_plays",
        reads=("tastedb_raw.plays", "tastedb_raw.files", "mention_keys"),
        writes=(Table("repeated_plays", "user_key INTEGER, play_id BIGINT"),),
        per="user",
    ),
]
