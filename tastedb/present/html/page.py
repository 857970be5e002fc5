"""A page as one HTML file that asks nothing of the network."""

import base64
import gzip
import hashlib
import os
from functools import cache
from importlib import resources
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tastedb.domain.errors import TasteError, UsageError
from tastedb.present.html import blocks
from tastedb.warehouse.files import replacing

TEMPLATES = Path(__file__).with_name("templates")


def destination(out: str | os.PathLike[str], warehouse: Path) -> Path:
    """Where a page may go. Asking for the suffix keeps a slip from replacing someone's data."""
    path = Path(os.path.realpath(Path(out).expanduser()))
    if path == warehouse:
        raise UsageError(f"{out} is the warehouse itself. Give the page a name of its own.")
    if path.suffix.lower() not in (".html", ".htm") or os.path.isdir(path):  # noqa: PTH112
        raise UsageError(f"A page is a file whose name ends in .html, which {path} is not.")
    return path


def save(page: blocks.Page, path: Path) -> None:
    """Write the page whole or not at all, for its owner alone to read."""
    text = render(page)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as [draft]:
            draft.touch(0o600)
            draft.write_text(text, encoding="utf-8")
    except OSError as error:
        raise TasteError(f"{path} cannot be written: {error.strerror}.") from error


def render(page: blocks.Page) -> str:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda value: type(value).__name__
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    is_interactive = page.has_plots or page.scopes or any(part.tabs for part in page.sections)
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8") if is_interactive else ""
    return templates.get_template("page.html").render(
        page=page,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        plotly=_plotly() if page.has_plots else "",
    )


@cache
def _plotly() -> str:
    """Plotly's script, compressed from nearly 5 MB to about 2."""
    source = (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return base64.b64encode(gzip.compress(source, compresslevel=4, mtime=0)).decode()
