from benchmarks.scripted import ScriptedWorker
from tests.site.browser.steps import create_first_manager, fits_the_screen, follow, open_campaign


def test_a_phone_shows_block_and_undo_without_scrolling_sideways(site, phone):
    link = open_campaign(site, 2)
    for _ in range(2):
        ScriptedWorker(link, own_address=True).do_set()
    create_first_manager(phone, site)
    follow(phone, "test")
    phone.goto(f"{phone.url}workers/")
    for language in ("en", "ja"):
        phone.context.add_cookies([{"name": "django_language", "value": language, "url": site.url}])
        phone.reload()
        for _ in ("Block all", "Undo all"):
            buttons = phone.locator(".workers button").all()
            assert len(buttons) == 3
            scroller = phone.locator(".scroller").bounding_box()
            for box in (button.bounding_box() for button in buttons):
                assert box["x"] + box["width"] <= scroller["x"] + scroller["width"]
            assert fits_the_screen(phone)
            with phone.expect_navigation():
                buttons[0].click()
