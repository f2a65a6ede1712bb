import io
import re
import sys
import zipfile

import pytest
import requests
import yaml

from benchmarks.servers import Site, wait_until
from tests.deployment.stack import ROOT, Stack, compose_config
from tests.site.builders import knp_corpus
from tests.site.teams import PASSWORD


def post_form(session, url, fields=(), **options):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', session.get(url).text)[1]
    data = {"csrfmiddlewaretoken": token, **dict(fields)}
    headers = {"Referer": url} | options.pop("headers", {})
    return session.post(url, data, headers=headers, **options)


class From(requests.adapters.HTTPAdapter):
    """A client at another loopback address."""

    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=(self.address, 0), **options)


def browser(certificate=None, address="127.0.0.1"):
    session = requests.Session()
    session.trust_env, session.verify = False, str(certificate)
    session.mount("https://", From(address))
    return session


def answer(session, set_url):
    names = set(re.findall(r'type="checkbox" name="(\w+)"', session.get(set_url).text))
    page = session.post(set_url, dict.fromkeys(names, "0")).text
    return re.search(r'id="completion-code">(\w+)<', page)[1]


def start(session, link):
    session.get(link)
    return session.post(link).url


def test_the_compose_file_has_no_secret_of_its_own_and_publishes_only_the_proxy():
    assert "DAREGA_DATABASE_PASSWORD" in compose_config(DAREGA_DOMAIN="localhost").stderr
    config = compose_config(DAREGA_DOMAIN="localhost", DAREGA_DATABASE_PASSWORD="x")
    services = yaml.safe_load(config.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    stages = dict(
        re.findall(r" AS ([\w-]+)\n(.*?)(?=FROM|\Z)", (ROOT / "Dockerfile").read_text(), re.S)
    )
    for service in services.values():
        assert service["healthcheck"]["test"]
        user = service.get("user") or re.search("USER (.*)", stages[service["build"]["target"]])[1]
        assert user != "root"


@pytest.fixture
def laptop():
    """Behind a tunnel, and used here as a local script would."""
    site = Site()
    site.environment["DAREGA_PUBLIC_URL"] = "https://tunnel.invalid"
    site.serve_options = ["--no-runner", "--processes", "1"]
    with site:
        yield site


def test_a_campaign_moves_from_a_laptop_to_the_server_and_goes_on(laptop, tmp_path):
    invitation = wait_until(lambda: re.search(r"/join/\S+", laptop.log.read_text()))[0]
    account = {"username": "aki", "password1": PASSWORD, "password2": PASSWORD}
    assert post_form(browser(), laptop.url + invitation, account).url == f"{laptop.url}/"
    (tmp_path / "a.knp").write_text(knp_corpus(9), "utf-8")
    options = "--quality-control off --votes 1 --set-size 3"
    laptop.run("campaign", "create", "moved", *options.split())
    laptop.run("campaign", "import", "moved", tmp_path / "a.knp")
    link = laptop.run("campaign", "open", "moved").strip().removeprefix("https://tunnel.invalid")
    done, in_hand = (start(browser(), laptop.url + link).removeprefix(laptop.url) for _ in "ab")
    code = answer(browser(), laptop.url + done)
    laptop.run("campaign", "publish", "moved")
    laptop.run("backup", tmp_path / "backup.zip")
    laptop.process.kill()
    wait_until(lambda: not laptop.processes())

    with Stack() as stack:
        stack.start_databases()
        piped = (tmp_path / "backup.zip").read_bytes()
        restored = stack.run("web", "darega restore -", input=piped)
        assert not restored.returncode, restored.stderr
        stack.start_darega()
        worker, manager = browser(stack.certificate), browser(stack.certificate)
        wait_until(lambda: "certificate obtained" in stack.logs())

        assert code in worker.get(stack.url + done).text
        new = start(worker, stack.url + link)
        codes = {code, answer(worker, stack.url + in_hand), answer(worker, new)}
        assert len(codes) == 3

        check_logins_are_limited_by_the_clients_own_address(stack)
        post_form(manager, f"{stack.url}/login/", {"username": "aki", "password": PASSWORD})
        assert all(cookie.secure for cookie in [*manager.cookies, *worker.cookies])
        download = manager.get(f"{stack.url}/campaigns/1/releases/1/download/")
        assert download.content == next(laptop.home.glob("releases/*.zip")).read_bytes()
        assert "max-age" in download.headers["Strict-Transport-Security"]
        files = {"files": ("b.knp", knp_corpus(11).encode())}
        post_form(manager, f"{stack.url}/campaigns/1/texts/", files=files)
        added = "Documents added: 2."
        wait_until(lambda: added in manager.get(f"{stack.url}/campaigns/1/texts/").text)

        assert [name for name in stack.services if not stack.is_healthy(name)] == []
        assert worker.get(f"{stack.url}/health/").status_code == 200
        deploy = [sys.executable, str(ROOT / "manage.py"), "check", "--deploy"]
        assert b"no issues" in stack.run("web", deploy).stdout
        backup = stack.run("web", "darega backup -").stdout
        assert zipfile.ZipFile(io.BytesIO(backup)).read("tables/annotation_vote").count(b"\n") == 9

        check_logs_hold_no_secrets(stack, new, secrets=[*codes, link.split("/")[-2]])


def check_logins_are_limited_by_the_clients_own_address(stack):
    guesser = browser(stack.certificate, "127.0.0.2")
    for number in range(5):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        guess = {"username": "aki", "password": "wrong"}
        page = post_form(guesser, f"{stack.url}/login/", guess, headers=forged)
    assert "Too many wrong passwords" in page.text


def check_logs_hold_no_secrets(stack, set_url, secrets):
    """Errors are what gets logged, so cause one in the site and one in the proxy."""
    client = browser(stack.certificate)
    stack.servers["database"].stop()
    assert client.get(set_url).status_code == 500
    health = client.get(f"{stack.url}/health/")
    assert (health.status_code, health.json()["broker"]) == (503, "ok")
    assert "Start PostgreSQL" in health.json()["database"]["remedy"]
    stack.servers["web"].stop()
    assert client.get(set_url, headers={"Referer": set_url}).status_code == 502
    logs = wait_until(lambda: "http.log.error" in (logs := stack.logs()) and logs)
    assert "Internal Server Error: /w/set/…/" in logs
    assert [secret for secret in [*secrets, set_url.split("/")[-2]] if secret in logs] == []
