"""The real web server, against clients that stall or send much."""

import resource
import socket
from contextlib import ExitStack

import requests

from benchmarks.servers import HOST, wait_until

LARGE = 3_000_000


def begin_post(site, path, length, *headers):
    client = socket.create_connection((HOST, site.port), timeout=30)
    lines = [f"POST {path} HTTP/1.1", f"Host: {HOST}", f"Content-Length: {length}", *headers]
    client.sendall("\r\n".join([*lines, "", "q0="]).encode())
    return client


def test_stalled_submissions_strangers_uploads_and_many_files(idle_site):
    site = idle_site
    site.serve_options = ["--processes", "1", "--no-runner"]
    site.start()
    site.run("campaign", "create", "one")
    site.run("user", "create", "script", "--admin")
    token = site.run("user", "token", "script").strip()
    (web,) = wait_until(lambda: site.processes(r" web \d+$"))
    resource.prlimit(web, resource.RLIMIT_NOFILE, (1024, 1024))
    form = "Content-Type: application/x-www-form-urlencoded"
    cookie = f"Cookie: csrftoken={'a' * 32}"  # with one, Django reads the body to find its twin

    with ExitStack() as stalled:
        for _ in range(100):
            stalled.enter_context(begin_post(site, "/login/", 500, form, cookie))
        assert requests.get(f"{site.url}/login/", timeout=30).status_code == 200

    for credentials in ("Authorization: Bearer wrong", "Cookie: sessionid=" + "a" * 32, form):
        with begin_post(site, "/login/", LARGE, credentials) as stranger:
            assert stranger.recv(100).split()[1] == b"400"

    contents = [f"{number}冊読んだ。".ljust(LARGE // 1000).encode() for number in range(1200)]
    uploaded = requests.post(
        f"{site.url}/api/campaigns/1/uploads/",
        files=[("files", (f"{number}.txt", content)) for number, content in enumerate(contents)],
        headers={"Authorization": f"Bearer {token}"},
    )
    assert uploaded.status_code == 202, uploaded.text
    (folder,) = site.home.glob("uploads/*")
    assert [(folder / str(number)).read_bytes() for number in range(1200)] == contents
