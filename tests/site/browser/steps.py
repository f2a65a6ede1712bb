"""What people do in a browser, for the tests to share."""

import re

from playwright.sync_api import expect

from benchmarks.servers import wait_until
from tests.site.builders import knp_corpus

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PASSWORD = "a long phrase 7"


def create_first_manager(page, site):
    page.goto(wait_until(lambda: re.search(r"http\S+/join/\S+", site.log.read_text()))[0])
    page.get_by_label("Username").fill("manager")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create account")


def open_campaign(site, questions, *options):
    """Returns the workers' link."""
    (site.folder / "corpus.knp").write_text(knp_corpus(questions), "utf-8")
    site.run("campaign", "create", "test", "--quality-control", "off", *options)
    site.run("campaign", "import", "test", site.folder / "corpus.knp")
    return site.run("campaign", "open", "test").strip()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def answer_set(page, option):
    """Tick the option with this label on every question, in Japanese, and send."""
    steps = page.locator(".steps span")
    expect(steps).to_be_visible()
    total = int(steps.inner_text().split("/")[1])
    for step in range(1, total + 1):
        page.get_by_role("checkbox", name=option, exact=True).check()
        press(page, "次へ" if step < total else "回答を送信")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
