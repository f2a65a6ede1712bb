"""Reviewing by mouse and keys, a double click, and a job that ends, in a real browser."""

import io
import re

from django.urls import reverse
from playwright.sync_api import expect

from annotation.services.jobs.runner import see_through
from annotation.services.training.suggestions import suggest_by_file
from tests.site import builders
from tests.site.browser.steps import follow, press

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


def test_a_selection_marks_that_mention_and_nothing_else(manager, manager_page):
    knp = builders.knp_document(0, "千里中央駅の本").replace("兄 あに 兄", "𠮷千里 よし 𠮷千里")
    campaign, page = builders.draft_campaign(manager), manager_page
    builders.imported(campaign, knp)
    page.goto(reverse("questions", args=[campaign.id]))

    for nth, start in ((1, 6), (0, 1)):
        follow(page, "Answer it yourself")
        expect(page.locator(".question.live")).to_be_focused()
        page.locator("body").dispatch_event("keydown", {"key": "Escape", "isComposing": True})
        drag_over(page, "千里", nth)
        expect(page.locator(".options :checked")).to_have_attribute("data-kind", "other")
        press(page, "Save")
        expect(page.get_by_text("is saved")).to_be_visible()
        expect(page).to_have_url(re.compile("/questions/#question-"))
        (record,) = builders.exported(campaign)
        assert [record["options"][index]["start"] for index in record["accepted"]] == [start]

    follow(page, "People")
    page.get_by_role("button", name="Make an invitation link").dblclick()
    link = page.locator("#secret").inner_text()
    page.reload()
    expect(page.locator("#secret")).to_have_text(link)
    expect(page.get_by_role("button", name="Cancel the link")).to_have_count(1)


def test_a_disputed_question_is_settled_by_keys_after_a_look_at_the_suggestion(
    make_campaign, manager_page
):
    campaign, page = make_campaign(1, quota=1, threshold=1), manager_page
    builders.vote(campaign, builders.SISTER)
    table = io.BytesIO(f"question,label\nq{campaign.questions.get().id},author\n".encode())
    see_through(suggest_by_file(campaign=campaign, user=None, file_name="a.csv", content=table).job)
    page.goto(reverse("reviews", args=[campaign.id]))
    follow(page, "Disputed 1")
    expect(page.locator(".question.live")).to_be_focused()
    expect(page.get_by_text("a: I (the author)")).to_be_hidden()
    page.get_by_text("Show the suggestions").click()
    expect(page.get_by_text("a: I (the author)")).to_be_visible()
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Disputed 0")).to_be_visible()
    assert builders.exported(campaign)[0]["accepted"] == [builders.BROTHER]


def test_a_job_that_ends_does_not_wipe_the_files_chosen_meanwhile(manager, manager_page):
    campaign, page = builders.draft_campaign(manager), manager_page
    upload = builders.queue_upload(campaign, builders.knp_corpus(1))
    page.goto(reverse("texts", args=[campaign.id]))
    chooser = page.locator("[type=file]")
    chooser.set_input_files({"name": "more.txt", "mimeType": "text/plain", "buffer": b"more"})
    see_through(upload.job)
    expect(page.get_by_text("This has ended.")).to_be_visible()
    expect(page.locator(".job progress")).to_be_hidden()
    expect(chooser).to_have_value(re.compile("more.txt"))
    page.get_by_text("This has ended.").click()
    expect(page.locator(".job")).to_have_count(0)
