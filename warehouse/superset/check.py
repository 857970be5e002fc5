"""Imports the bundle into a throwaway Superset on loopback, and checks every chart in Chromium.

A browser is needed because it is Superset's pages that turn a chart into its query.
"""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from playwright.sync_api import Page, Response, Route, sync_playwright

BUNDLE = Path(__file__).with_name("bundle")
TIMEOUT = 300  # seconds


@dataclass
class Superset:
    program: str
    home: Path
    password: str

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        # The caller's own settings could point at the database of their real Superset.
        ignored = ("SUPERSET", "FLASK", "PYTHONPATH")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(ignored)} | {
            "SUPERSET_HOME": str(self.home),
            "SUPERSET_SECRET_KEY": self.password,
            "SUPERSET_CONFIG_PATH": str(BUNDLE.with_name("superset_config.py").resolve()),
        }
        with (self.home / "log").open("w") as log:
            command = [self.program, *arguments]
            return subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def run(self, *arguments: str) -> None:
        if self.start(*arguments).wait():
            sys.exit(f"superset {arguments[0]} failed:\n{(self.home / 'log').read_text()[-3000:]}")

    def set_up(self) -> None:
        self.run("db", "upgrade")
        self.run("init")
        admin = "--username=admin --firstname=a --lastname=a --email=admin@example.org".split()  # noqa: SIM905
        self.run("fab", "create-admin", *admin, f"--password={self.password}")

    def import_bundle(self, url: str) -> None:
        connection = f"sqlalchemy_uri: {json.dumps(re.sub('^postgres:', 'postgresql:', url))}"
        with ZipFile(self.home / "bundle.zip", "w") as archive:
            for file in BUNDLE.rglob("*.yaml"):
                text = re.sub("sqlalchemy_uri: .*", lambda _: connection, file.read_text("utf-8"))
                archive.writestr(str(file.relative_to(BUNDLE.parent)), text)
        self.run("import-dashboards", "--path", str(archive.filename), "--username", "admin")

    @contextmanager
    def serving(self) -> Iterator[str]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = probe.getsockname()
        with self.start("run", "-h", address[0], "-p", str(address[1]), "--with-threads") as server:
            try:
                while server.poll() is None:
                    with suppress(ConnectionError), socket.create_connection(address):
                        break
                    time.sleep(0.5)
                yield "http://{}:{}".format(*address)
            finally:
                server.terminate()


@contextmanager
def logged_in(site: str, password: str) -> Iterator[Page]:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
            chromium_sandbox=os.geteuid() != 0,  # Chromium cannot use its sandbox as root.
        )
        page = browser.new_page(base_url=site, viewport={"width": 1400, "height": 1610})
        page.set_default_timeout(1000 * TIMEOUT)
        form = page.request.get("/login/").text()
        [token] = re.findall(r'name="csrf_token"[^>]*value="([^"]+)"', form)
        login = {"username": "admin", "password": password, "csrf_token": token}
        page.request.post("/login/", form=login, max_redirects=0)
        yield page


def check(page: Page, site: str) -> list[str]:
    """Open the dashboard, print each chart's rows, and return what is wrong."""
    listed = page.request.get("/api/v1/dashboard/tastedb/charts").json()["result"]
    names = {chart["id"]: chart["slice_name"] for chart in listed}
    faults = [] if len(names) == len([*BUNDLE.glob("charts/*")]) else ["Some charts are missing."]
    answers: dict[int | None, Response] = {}

    def refuse(route: Route) -> None:
        faults.append(f"The page asked for {route.request.url}")
        route.abort()

    def note(response: Response) -> None:
        if "/api/v1/chart/data" in response.url:
            answers[json.loads(response.request.post_data)["form_data"].get("slice_id")] = response

    page.route(lambda url: not url.startswith(f"{site}/"), refuse)
    page.on("response", note)
    page.goto("/superset/dashboard/tastedb/?standalone=1")
    deadline = time.monotonic() + TIMEOUT
    # The charts wait for the scope filter, whose query has no chart id.
    while names.keys() - answers.keys() and time.monotonic() < deadline:
        if None in answers and not answers[None].ok:
            return [f"The scope filter: {answers[None].text()}"]
        page.wait_for_timeout(200)
    page.wait_for_timeout(3000)  # for the charts to be drawn

    for chart, name in names.items():
        if chart not in answers or not answers[chart].ok:
            faults.append(f"{name}: {answers[chart].text() if chart in answers else 'no answer'}")
        else:
            print(f"{answers[chart].json()['result'][0]['rowcount']:>6} rows  {name}")
    return faults + page.locator(".ant-alert-error").all_inner_texts()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--url-env", required=True, help="the variable with PostgreSQL's URL")
    parser.add_argument("--superset", default="superset", help="the superset program")
    parser.add_argument("--picture", help="a PNG file to save the dashboard in")
    options = parser.parse_args()
    if not (url := os.environ.get(options.url_env)):
        parser.error("the variable named by --url-env is not set")
    if not shutil.which(options.superset):
        parser.error(f"there is no program {options.superset}; name it with --superset")
    with TemporaryDirectory() as home:
        superset = Superset(options.superset, Path(home), secrets.token_hex())
        superset.set_up()
        superset.import_bundle(url)
        with superset.serving() as site, logged_in(site, superset.password) as page:
            faults = check(page, site)
            if options.picture:
                page.screenshot(path=options.picture)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
