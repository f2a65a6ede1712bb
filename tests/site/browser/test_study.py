from playwright.sync_api import expect

from tests.site.browser.steps import answer_set, open_campaign


def test_a_participant_is_sent_back_to_another_origin_with_or_without_scripts(site, new_page):
    open_campaign(site, 1)
    home = site.url.replace("127.0.0.1", "localhost") + "/login/?cc=C1A2&x=1"
    link = site.run("campaign", "study", "test", home).strip()
    for scripts in (True, False):
        page = new_page(java_script_enabled=scripts)
        page.goto(link.replace("{{%PROLIFIC_PID%}}", f"participant{scripts}"))
        page.get_by_role("button").click()
        if scripts:
            answer_set(page, "兄")
        else:
            page.get_by_role("checkbox", name="兄", exact=True).check()
            page.locator("#send").click()
        expect(page).to_have_url(home)
        finished = page.request.get(link.replace("{{%PROLIFIC_PID%}}", f"participant{scripts}"))
        assert 'content="0; url=' in finished.text()  # a timed refresh is not accessible
