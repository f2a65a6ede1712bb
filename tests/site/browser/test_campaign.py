import json
import subprocess
import zipfile

import rhoknp
from playwright.sync_api import expect

from benchmarks.servers import DAREGA
from tests.site import builders
from tests.site.browser.steps import (
    PHONE,
    answer_set,
    create_first_manager,
    fits_the_screen,
    follow,
    press,
)


def test_from_the_first_login_to_the_download(site, new_page):
    manager = new_page()
    create_first_manager(manager, site)
    follow(manager, "New campaign")
    diary = site.folder / "diary.txt"
    diary.write_bytes("昨日は本を読みました。\r\n\r\nOnly English here.\r\n".encode("cp932"))
    manager.get_by_label("Text to annotate").set_input_files(diary)
    manager.get_by_text("Votes, pay and other settings").click()
    manager.get_by_label("Votes per question").fill("3")
    manager.get_by_label("Quality control").uncheck()
    press(manager, "Create campaign")
    expect(manager.get_by_role("alert")).to_contain_text("threshold cannot exceed")
    manager.get_by_label("Threshold").fill("3")
    press(manager, "Create campaign")  # with the file still chosen
    expect(manager.get_by_role("heading", level=1)).to_have_text("diary")
    expect(manager.get_by_text("Questions built: 1")).to_be_visible()
    expect(manager.get_by_text("diary.txt:3")).to_be_visible()
    expect(manager.get_by_text("3 sets at ¥10 each: ¥30")).to_be_visible()
    press(manager, "Open to workers")

    for option in ("わたし（著者）", "わたし（著者）", "あなた（読者）"):
        worker = new_page(**PHONE)
        worker.goto(manager.locator("#workers-link").inner_text())
        press(worker, "はじめる")
        answer_set(worker, option)
        code = worker.locator("#completion-code").inner_text()
    manager.get_by_label("Look up a completion code").fill(code)
    press(manager, "Look up")
    expect(manager.get_by_text("Valid.")).to_be_visible()

    follow(manager, "Results")
    expect(manager.locator(".result .badge")).to_have_text("Undecided")
    manager.get_by_label("Threshold", exact=True).select_option("2")
    press(manager, "Change")
    expect(manager.locator(".result .badge")).to_have_text("Accepted")
    follow(manager, "Releases")
    press(manager, "Publish a release")
    with manager.expect_download() as download:
        manager.get_by_role("link", name="Download").click()

    (folder,) = zipfile.Path(download.value.path()).iterdir()
    question = json.loads((folder / "questions.jsonl").read_bytes())
    assert [question["options"][index] for index in question["accepted"]] == [{"kind": "author"}]
    (knp,) = (folder / "knp").iterdir()
    predicate = rhoknp.Document.from_knp(knp.read_text("utf-8")).base_phrases[-1]
    assert [str(argument) for argument in predicate.pas.get_arguments("ガ")] == ["著者"]

    manager.set_viewport_size(PHONE["viewport"])
    for tab in manager.locator(".tab a").all_text_contents():
        manager.get_by_role("button", name="Menu").click()
        follow(manager, tab)
        expect(manager.locator(".tabs [aria-current]")).to_have_text(tab)
        assert fits_the_screen(manager), tab


def test_an_upload_after_the_login_has_expired_says_so(manager_page, manager):
    manager_page.goto(f"/campaigns/{builders.draft_campaign(manager).id}/texts/")
    file = {"name": "diary.txt", "mimeType": "text/plain", "buffer": "読んだ。".encode()}
    manager_page.get_by_label("Text to annotate").set_input_files(file)
    manager_page.context.clear_cookies(name="sessionid")
    press(manager_page, "Upload")
    expect(manager_page.get_by_text("Your login had expired, so nothing")).to_be_visible()


def test_the_sample_waits_for_a_job_runner_and_then_can_be_answered(idle_site, new_page):
    site, manager = idle_site, new_page()
    site.serve_options = ["--no-runner"]
    site.start()
    create_first_manager(manager, site)
    press(manager, "Try the sample")
    expect(manager.get_by_text("no job runner is running")).to_be_visible()
    with subprocess.Popen([DAREGA, "runner"], env=site.environment) as runner:
        try:
            with manager.expect_popup() as popup:
                follow(manager, "Answer as a worker")
        finally:
            runner.terminate()
    press(popup.value, "はじめる")
    expect(popup.value.locator(".steps span")).to_have_text("1 / 10")
