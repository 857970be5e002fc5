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


# What a reader would see as cut off or written over.
FAULTS = """() => {
  const seen = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const box = (part) => part.getBoundingClientRect();
  const faults = seen(".scroll, nav > div, .card, .answer, .tiles li")
    .filter((part) => part.scrollWidth > part.clientWidth + 1)
    .map((part) => `too wide: ${part.innerText.slice(0, 60)}`);
  for (const plot of seen(".plot")) {
    const labels = seen("text", plot).filter((text) => text.textContent), frame = box(plot);
    labels.forEach((label, place) => {
      const a = box(label), name = `${plot.ariaLabel}: ${label.textContent}`;
      const outside = [frame.left - a.left, a.right - frame.right, a.bottom - frame.bottom];
      if (Math.max(...outside) > 2) faults.push(`clipped: ${name}`);
      const isSlanted = /rotate\\((?!0|-?90)/.test(label.getAttribute("transform"));
      for (const b of isSlanted ? [] : labels.slice(place + 1).map(box)) {
        const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const high = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (wide > 1 && high > 4) faults.push(`overlaps: ${name}`);
      }
    });
  }
  return faults;
}"""


@pytest.mark.parametrize("name", ["crowd", "user"])
def test_a_page_fits_a_phone_and_draws_with_no_error_or_request(browser, pages, name):
    page = browser.new_page(viewport={"width": 390, "height": 740})
    page.set_default_timeout(120_000)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(pages[name].as_uri())
    wait_for_charts(page)
    if name == "crowd":
        assert GENRE in page.locator(".plot text").all_text_contents()
    assert MARKUP in page.locator("td bdi").all_text_contents()
    assert page.evaluate(FAULTS) == []

    for section in page.locator("section:has(.tabs)").all():
        (button := section.locator("button").last).click()
        assert section.locator(".tab:visible").get_attribute("data-tab") == button.inner_text()
    page.wait_for_selector(".plot:visible:empty", state="detached")
    wait_for_charts(page)

    assert complaints == [] and page.evaluate(FAULTS) == []
    assert [url for url in requests if not url.startswith("blob:")] == [pages[name].as_uri()]
    assert page.locator("img, main a, h1 i").count() == 0
    assert page.locator(".plot:visible:has(.trace, .hm)").count() == (
        page.locator(".plot:visible").count()
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.close()


def test_one_choice_of_scope_drives_the_page_and_survives_a_reload(browser, pages):
    page = browser.new_page()
    page.set_default_timeout(120_000)

    def shown():
        return set(
            page.locator("[data-scope]:visible").evaluate_all("p => p.map(e => e.dataset.scope)")
        )

    page.goto(f"{pages['crowd'].as_uri()}?scope=unknown")
    assert shown() == {"liked_artists"}
    page.select_option("#scope", "streamed_songs")
    page.get_by_role("link", name="Privacy audit").click()
    assert shown() == {"streamed_songs"}
    page.reload()
    assert shown() == {"streamed_songs"} and page.input_value("#scope") == "streamed_songs"
    assert "songs" in page.locator(".answer:visible").first.inner_text()
    page.close()


def test_the_focus_is_never_under_the_menu(browser, pages):
    page = browser.new_page(viewport={"width": 800, "height": 500})
    page.set_default_timeout(120_000)
    page.goto(pages["user"].as_uri())
    wait_for_charts(page)
    page.locator("main [tabindex]:visible").last.focus()
    clearance = """async () => {
      await new Promise(requestAnimationFrame);
      const menu = document.querySelector("nav"), focus = document.activeElement;
      if (menu.contains(focus)) return null;
      return focus.getBoundingClientRect().top - menu.getBoundingClientRect().bottom;
    }"""
    gaps = []
    while None not in gaps:
        page.keyboard.press("Shift+Tab")
        gaps.append(page.evaluate(clearance))
    assert len(gaps) > 20 and min(gaps[:-1]) >= 0
    page.close()
