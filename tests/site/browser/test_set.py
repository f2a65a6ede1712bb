import csv

from playwright.sync_api import expect

from tests.site import builders
from tests.site.browser.steps import fits_the_screen, open_campaign, press


def votes(site):
    return list(
        csv.DictReader(site.run("campaign", "export", "test", "--format", "votes").splitlines())
    )


def test_on_a_phone_answers_survive_a_reload_and_a_dropped_connection(site, phone):
    phone.goto(open_campaign(site, 2))
    assert fits_the_screen(phone)
    press(phone, "はじめる")
    shown = phone.locator(".question:visible")
    press(phone, "次へ")
    expect(shown.get_by_role("alert")).not_to_be_empty()
    shown.locator(".phrase", has_text="妹").tap()
    expect(shown.locator(".passage")).to_contain_text("（妹）が読んだ")
    assert fits_the_screen(phone)
    press(phone, "次へ")
    shown.get_by_role("checkbox", name="その他").check()
    phone.keyboard.type("父1")

    phone.reload()
    expect(shown.locator(".passage")).to_contain_text("（父1）が読んだ")
    phone.context.set_offline(True)
    press(phone, "回答を送信")
    expect(phone.locator("#offline")).to_be_visible()
    phone.context.set_offline(False)
    press(phone, "回答を送信")
    expect(phone.locator("#completion-code")).to_be_visible()
    assert fits_the_screen(phone)

    first, second = votes(site)
    assert (first["answer"], second["other_text"]) == ("妹", "父1")
    assert int(first["milliseconds"]) > 0
    press(phone, "もう1セット答える")
    expect(phone.get_by_role("heading", level=1)).to_have_text("いまは出題できません")


def test_by_keyboard_alone_and_without_javascript(site, new_page):
    link, page = open_campaign(site, 2), new_page()
    page.goto(link)
    page.get_by_role("button").press("Enter")
    expect(page.locator(".steps span")).to_have_text("1 / 2")
    # 該当なし gives way to 兄 and 妹; 不特定 will not go on without its kind.
    for key in ("7", "1", "2", "Enter", "6", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#completion-code")).to_be_visible()

    plain = new_page(java_script_enabled=False)
    plain.goto(link)
    press(plain, "はじめる")
    expect(plain.get_by_role("group")).to_have_count(2)
    for box in plain.get_by_role("checkbox", name="あなた（読者）").all():
        box.check()
    press(plain, "回答を送信")
    expect(plain.locator("#completion-code")).to_be_visible()

    assert [(vote["answer"], vote["unspecified_type"]) for vote in votes(site)] == [
        *(("兄|妹", ""), ("reader", "")),
        *(("unspecified", "物"), ("reader", "")),
    ]


def test_a_double_click_on_next_does_nothing_to_the_next_question(
    new_page, live_server, make_campaign
):
    page = new_page()
    page.goto(f"{live_server.url}/w/set/{builders.start(make_campaign(2)).token}/")
    page.get_by_role("checkbox", name="兄", exact=True).check()
    press(page, "次へ")
    shown = page.locator(".question:visible")
    option = shown.get_by_role("checkbox", name="妹", exact=True)
    option.hover()  # as if the next question were longer, and this took the button's place
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(option).not_to_be_checked()
    option.click()
    expect(option).to_be_checked()


def test_a_stale_tab_keeps_the_newer_draft(site, phone):
    phone.goto(open_campaign(site, 3))
    press(phone, "はじめる")
    expect(phone.locator(".steps span")).to_have_text("1 / 3")
    asleep = phone.context.new_page()
    asleep.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    asleep.goto(phone.url)
    expect(asleep.locator(".steps span")).to_have_text("1 / 3")
    for option in ("兄", "妹"):
        phone.get_by_role("checkbox", name=option, exact=True).check()
        press(phone, "次へ")
    phone.get_by_role("checkbox", name="その他").check()
    press(phone, "回答を送信")
    expect(phone.locator(".question:visible").get_by_role("alert")).to_contain_text("入力して")
    phone.keyboard.type("父")

    asleep.get_by_role("checkbox", name="あなた（読者）").check()
    expect(phone.locator("#q1 .blank")).to_have_text("あなた")
    asleep.reload()
    for button in ("次へ", "次へ", "回答を送信"):
        press(asleep, button)
    expect(asleep.locator("#completion-code")).to_be_visible()
    assert [vote["answer"] for vote in votes(site)] == ["reader", "妹", "other"]
