"""`audit --release`."""

import pyarrow as pa
import pytest

WITH_COLUMNS = "user,artist,country,plays\n1,A,fr,3\n1,B,fr,4\n2,A,de,3\n2,B,de,5\n"


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("user;artist\n1;A\n 2 ; A\n2;A\n", "", 3, "1 repeated row"),
        ("user,artist\n1,A\n2,A\n2,A\n", "--known 1", 3, "fails for 2 users"),
        ("user,artist\n1,A\n1,A\n2,A\n2,A\n", "", 0, "2 repeated rows"),
        ("user,artist,n\n1,A,1\n2,A,1\n2,A,2\n", "--ignore n", 0, "1 repeated row"),
        ("user_id,item_id,item_name\n1,7,Abba\n2,7,ABBA\n", "", 3, "fails for 2 users"),
        ("1,x\n2,x\n3,y\n", "--map user_id=1 --map item=2 --no-header", 3, "such as 3."),
        ("user,genre\n1,x\n2,x\n3,y\n", "--map item=genre --max-risk 50%", 0, "within the limit"),
        ("user,artist,time\n1,A,2020-01-01\n2,A,2020-01-02\n", "", 3, "of the user: time"),
        ("user,artist,liked\n1,A,yes\n2,A,no\n", "", 3, "fails for 2 users"),
        ("user,artist,a,b\n1,A,x,\n2,A,,x\n", "", 3, "fails for 2 users"),
        ('user,artist,a,b\n1,A,"x, y",z\n2,A,x,"y, z"\n', "", 3, "fails for 2 users"),
        ("user,artist,x,x\n1,A,7,7\n2,A,8,7\n", "", 3, "fails for 2 users"),
        (WITH_COLUMNS, "", 3, "The item: artist, plays"),
        (WITH_COLUMNS, "--ignore plays", 3, "Attributes of the user: country"),
        (WITH_COLUMNS, "--ignore plays --known 1", 3, "Ignored: plays"),
        (WITH_COLUMNS, "--ignore Country", 3, "fails for 2 users"),
        (WITH_COLUMNS, "--ignore plays --ignore country", 0, "without country and plays"),
        (WITH_COLUMNS, "--ignore town", 2, "no column 'town'"),
        (WITH_COLUMNS, "--ignore user", 2, "tells the users apart"),
        ("user,artist\n1,A\n", "--ignore artist", 2, "no column to check"),
        ("user_id,item_id\n", "", 1, "given.csv"),
        ("", "", 1, "given.csv"),
        ("artist\nA\nA\n", "", 1, "no column of users"),
        ("user_id,item_id\n1,x\n2,x\n,x\n", "", 1, "row 3 has an item but no user"),
        ("user_id,item_id\n1,x\n2,x\n3,\n", "", 1, "row 3 has a user but no item"),
    ],
)
def test_any_file_can_be_checked(run, tmp_path, text, options, status, words):
    (given := tmp_path / "given.csv").write_text(text)
    assert words in run("audit", "--release", given, "--k", 2, *options.split(), status=status)


def test_the_findings_name_every_column(warehouse):
    given = pa.table({"user": [1, 1, 2], "artist": ["A", "B", "A"], "age": [30] * 3, "n": [1] * 3})
    found = warehouse.audit_release(given, k=2, known=1, ignore="n")
    roles = [found[f"{role}_columns"] for role in ("user", "item", "attribute", "ignored")]
    assert roles == [["user"], ["artist"], ["age"], ["n"]]
    assert (found["items"], found["examples"]) == (2, ["1"])


def test_a_file_of_attributes_beside_the_likes_counts_too(warehouse, tmp_path):
    (tmp_path / "likes.csv").write_text("user,artist\n1,A\n2,A\n3,A\n")
    (tmp_path / "users.csv").write_text("user,country\n1,fr\n2,fr\n3,de\n4,it\n")
    found = warehouse.audit_release(tmp_path, k=2, known=1)
    assert (found["attribute_columns"], found["examples"]) == (["country"], ["3", "4"])


@pytest.mark.parametrize("item", ["artist", "thing"])
def test_an_attribute_stays_one_when_a_user_has_two_values(warehouse, tmp_path, item):
    (tmp_path / "likes.csv").write_text(f"user,{item}\n1,A\n2,B\n3,A\n4,B\n5,A\n6,A\n")
    (tmp_path / "users.csv").write_text("user,sex\n1,m\n2,m\n3,f\n4,f\n5,m\n5,f\n6,f\n6,m\n")
    found = warehouse.audit_release(tmp_path, k=2, known=1)
    assert "sex" in found["attribute_columns"] and found["examples"] == ["1", "2", "3", "4"]


def test_a_lone_file_holds_the_items_whatever_their_header(warehouse):
    given = pa.table({"user": [1, 1, 2, 3], "thing": ["A", "B", "A", "B"]})
    found = warehouse.audit_release(given, k=2, known=1)
    assert found["item_columns"] == ["thing"] and found["holds"]
