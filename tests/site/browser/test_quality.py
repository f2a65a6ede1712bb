import json

from playwright.sync_api import expect

from benchmarks.scripted import ScriptedWorker
from tests.site.browser.steps import answer_set, create_first_manager, follow, open_campaign, press
from tests.site.builders import OTHER


def test_practice_then_a_set_then_blocking_and_undo(site, new_page, phone):
    phone.goto(open_campaign(site, 2, "--quality-control", "on", "--pass-mark", "3"))
    press(phone, "はじめる")
    for option in ("姉", "職人", "わたし（著者）", "あなた（読者）"):
        phone.get_by_role("checkbox", name=option, exact=True).check()
        phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading")).to_have_text("練習：4問中3問正解")
    expect(phone.get_by_role("listitem").nth(1)).to_contain_text("正解は 時計 受け身")
    press(phone, "本番へ進む")
    answer_set(phone, "兄")
    expect(phone.locator("#completion-code")).to_be_visible()

    manager = new_page()
    create_first_manager(manager, site)
    follow(manager, "test")
    for button, votes in (("Block", 0), ("Undo", 2)):
        follow(manager, "Workers")
        press(manager, button)
        expect(manager.get_by_role("button", name=button)).to_be_hidden()
        follow(manager, "Overview")
        expect(manager.get_by_text(f"{votes} of 20 votes")).to_be_visible()


def test_the_review_queue_by_keyboard_and_the_simulated_sample(site, new_page):
    worker = ScriptedWorker(open_campaign(site, 3, "--votes", "1"))
    worker.submit([(f"{name}-other", "兄と妹") for name in worker.start()])
    page = new_page()
    create_first_manager(page, site)
    follow(page, "test")
    follow(page, "Review")
    expect(page.locator("q")).to_have_text("兄と妹")

    def on_question(number, *keys):
        expect(page.locator(".passage")).to_contain_text(f"本{number}")
        expect(page.locator(".question.live")).to_be_focused()
        for key in keys:
            page.keyboard.press(key)

    on_question(0, "Escape")
    on_question(1, "2", "Enter")
    on_question(2, str(OTHER + 1))
    page.keyboard.insert_text("兄と妹")
    page.keyboard.press("Enter")
    on_question(0)
    page.locator(".passage").evaluate(
        """passage => {
            const [first, second] = passage.querySelectorAll(".phrase");
            getSelection().setBaseAndExtent(first.firstChild, 0, second.firstChild, 1);
        }"""
    )
    expect(page.locator("[data-kind=other]")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    records = map(json.loads, site.run("campaign", "export", "test").splitlines())
    assert [r["options"][r["accepted"][0]]["text"] for r in records] == ["兄と妹", "妹", "兄と妹"]

    follow(page, "Darega")
    press(page, "See a finished campaign (simulated)")
    expect(page.locator(".heading .badge")).to_have_text(["Closed", "Simulated workers"])
    follow(page, "Quality")
    expect(page.get_by_text("model-labelled")).to_be_visible()
    expect(page.locator(".chart circle").first).to_be_visible()

    # The end of an upload reloads the Models page, which must not wipe the Train form.
    follow(page, "Models")
    page.get_by_text("More settings").click()
    page.get_by_label("Epochs").fill("7")
    page.locator("#files").set_input_files(site.folder / "corpus.knp")
    press(page, "Upload")
    expect(page.locator(".entries .error")).to_be_visible()
    expect(page.get_by_label("Epochs")).to_have_value("7")
