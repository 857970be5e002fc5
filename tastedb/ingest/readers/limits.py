"""How much a source may ask of the reader. docs/formats.md states each limit."""

MIB = 1 << 20

LINE_BYTES = MIB
COLUMNS = 1000
JSON_RECORD_BYTES = 16 * MIB
JSON_DOCUMENT_BYTES = 512 * MIB
JSON_DEPTH = 64
ARCHIVE_DEPTH = 4
WORKBOOK_BYTES = 1024 * MIB


def unpacked_bytes(packed: int) -> int:
    """What an archive of this size may unpack to, with all the archives inside it."""
    return min(max(200 * packed, 1024 * MIB), 64 * 1024 * MIB)


def workbook_memory(unpacked: int) -> int:
    """What reading a workbook may take. A full sheet needs about ten times its XML."""
    return 256 * MIB + 64 * unpacked
