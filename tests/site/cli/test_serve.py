import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.paper_job import audit, drain
from benchmarks.servers import DAREGA, free_port, wait_until
from tests.site.builders import knp_corpus, knp_document


def test_concurrent_workers_fill_every_quota_while_an_import_runs(site):
    (site.folder / "a.knp").write_text(knp_corpus(25), "utf-8")
    (site.folder / "b.knp").write_text("".join(map(knp_document, range(25, 1000))), "utf-8")
    for name in ("voted", "imported"):
        site.run("campaign", "create", name, "--quality-control", "off")
    site.run("campaign", "import", "voted", site.folder / "a.knp")
    link = site.run("campaign", "open", "voted").strip()
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(site.run, "campaign", "import", "imported", site.folder / "b.knp")
        codes = drain(link, clients=32)
        importing.result()

    figures = audit(Path(site.run("campaign", "publish", "voted").strip()))
    assert (figures["questions"], figures["votes"], figures["off_quota"]) == (25, 250, 0)
    assert len(set(codes)) == json.loads(site.run("campaign", "status", "voted"))["sets_done"]
    assert len(site.run("campaign", "export", "imported").splitlines()) == 975
    assert "ERROR" not in site.log.read_text()


def test_a_first_start_is_safe_and_ctrl_c_stops_everything(idle_site):
    site = idle_site
    (site.folder / "tasks.py").write_text("raise SystemExit('the wrong tasks')")
    site.home.mkdir()
    site.home.chmod(0o755)
    site.environment["DAREGA_PUBLIC_URL"] = ""
    site.start()
    wait_until(lambda: f"first manager: {site.url}/join/" in site.log.read_text())
    assert [path.name for path in site.home.iterdir() if path.stat().st_mode & 0o077] == []
    with pytest.raises(RuntimeError, match=f"served already, at {site.url}"):
        site.run("serve", "--port", free_port())
    assert (site.home / "address").read_text() == site.url
    second = [DAREGA, "serve", "--port", str(site.port)]
    refused = subprocess.run(second, env=site.environment, capture_output=True, text=True)
    assert "Try another --port" in refused.stderr

    os.killpg(site.process.pid, signal.SIGINT)
    assert site.process.wait(30) == 0
    with pytest.raises(ProcessLookupError):
        wait_until(lambda: os.killpg(site.process.pid, 0), seconds=10)
    assert "the wrong tasks" not in site.log.read_text()


def test_commands_need_no_server_and_name_what_is_wrong(idle_site):
    site = idle_site
    (site.folder / "a.txt").write_text("昨日は本を読みました。", "utf-8")
    (site.folder / "bad.jsonl").write_text("{\n")
    site.run("campaign", "create", "one", "--votes", 3)
    site.run("campaign", "import", "one", site.folder / "a.txt")
    (question,) = map(json.loads, site.run("campaign", "export", "one").splitlines())
    assert (question["predicate"]["text"], question["voters"]) == ("読みました", 0)
    assert site.run("campaign", "export", "one", "--format", "knp").endswith("EOS\n")
    assert site.run("campaign", "export", "one", "--format", "votes").startswith("question,worker,")
    for arguments, message in [
        (["open", "two"], "no campaign named 'two'"),
        (["import", "one", site.folder / "missing.txt"], "missing.txt"),
        (["import", "one", site.folder / "bad.jsonl"], "bad.jsonl:1"),
    ]:
        with pytest.raises(RuntimeError, match=f"failed:(?s:.*){message}") as failure:
            site.run("campaign", *arguments)
        assert "Traceback" not in str(failure.value)
