"""Marking words with the mouse, an IME's Esc, and a double click, in a real browser."""

import json
import re

from playwright.sync_api import expect

from tests.site.browser.steps import create_first_manager, follow, press
from tests.site.builders import knp_document

EDGES = """(passage, [words, nth]) => {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const at = walker.currentNode.data.indexOf(words);
        if (at < 0 || walker.currentNode.parentElement.closest(".gap") || nth--) continue;
        const range = new Range();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + words.length);
        const { left, right, top, bottom } = range.getBoundingClientRect();
        return [left + 1, right - 1, (top + bottom) / 2];
    }
}"""


def drag_over(page, words, nth):
    left, right, middle = page.locator(".passage").evaluate(EDGES, [words, nth])
    page.mouse.move(left, middle)
    page.mouse.down()
    page.mouse.move(right, middle, steps=3)
    page.mouse.up()


def test_a_selection_marks_that_mention_and_nothing_else(site, new_page):
    knp = knp_document(0, "千里中央駅の本").replace("兄 あに 兄", "𠮷千里 よし 𠮷千里")
    (site.folder / "corpus.knp").write_text(knp, "utf-8")
    site.run("campaign", "create", "test")
    site.run("campaign", "import", "test", site.folder / "corpus.knp")
    page = new_page()
    create_first_manager(page, site)
    follow(page, "test")
    follow(page, "Questions")

    for nth, start in ((1, 6), (0, 1)):
        follow(page, "Answer it yourself")
        expect(page.locator(".question.live")).to_be_focused()
        page.locator("body").dispatch_event("keydown", {"key": "Escape", "isComposing": True})
        drag_over(page, "千里", nth)
        expect(page.locator(".options :checked")).to_have_attribute("data-kind", "other")
        press(page, "Save")
        expect(page.get_by_text("is saved")).to_be_visible()
        expect(page).to_have_url(re.compile("/questions/#question-"))
        record = json.loads(site.run("campaign", "export", "test"))
        assert [record["options"][index]["start"] for index in record["accepted"]] == [start]

    follow(page, "People")
    page.get_by_role("button", name="Make an invitation link").dblclick()
    link = page.locator("#secret").inner_text()
    page.reload()
    expect(page.locator("#secret")).to_have_text(link)
    expect(page.get_by_role("button", name="Cancel the link")).to_have_count(1)
