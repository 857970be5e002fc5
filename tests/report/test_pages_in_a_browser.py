import os
import shutil

import pytest
from report_crowd import GENRE, MARKUP

pytestmark = pytest.mark.slow

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH to open the pages in")
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright drives Chromium")
    with playwright.sync_playwright() as driver:
        # Chromium cannot use its sandbox as root.
        yield driver.chromium.launch(
            executable_path=chromium, args=QUIET, chromium_sandbox=os.geteuid() != 0
        )


def wait_for_charts(page):
    page.locator(".plot:visible").last.locator("svg").first.wait_for()
    page.wait_for_selector("[aria-busy=true]", state="detached")


@pytest.mark.parametrize("name", ["crowd", "user"])
def test_a_page_draws_on_a_phone_with_no_error_or_request(browser, pages, name):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_default_timeout(120_000)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(pages[name].as_uri())
    wait_for_charts(page)
    if name == "crowd":
        assert GENRE in page.locator(".plot text").all_text_contents()
    assert MARKUP in page.locator("td").all_text_contents()

    for section in page.locator("section:has(.tabs)").all():
        (button := section.locator("button").last).click()
        assert section.locator(".tab:visible").get_attribute("data-tab") == button.inner_text()
    page.wait_for_selector(".plot:visible:empty", state="detached")
    wait_for_charts(page)

    assert complaints == []
    assert [url for url in requests if not url.startswith("blob:")] == [pages[name].as_uri()]
    assert page.locator("img, main a, h1 i").count() == 0
    assert page.locator(".plot:visible:has(.trace, .hm)").count() == (
        page.locator(".plot:visible").count()
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()
