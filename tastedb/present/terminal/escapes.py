"""Keeps the control codes in users' text from reaching a terminal, which would obey them."""

import json
import logging
import re

# Line feeds and tabs are harmless. Surrogates stand for bytes of a file name that are not UTF-8.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def printable_json(text: str) -> str:
    """JSON text that means the same, with each control code as an escape."""
    return CONTROL.sub(lambda code: json.dumps(code[0])[1:-1], text)


class _PrintableRecord(logging.LogRecord):
    def getMessage(self) -> str:
        return printable(super().getMessage())


def escape_logs() -> None:
    """Make every log message of this process printable, whichever handler writes it."""
    logging.setLogRecordFactory(_PrintableRecord)
