"""A scripted manager, who times what they do by command, on a page, by the API or in Python."""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests

from benchmarks.answer_cost import in_django, shell
from benchmarks.large_campaign import CSRF, LOG_IN
from benchmarks.servers import Site, wait_until

INTERFACES = ("Command", "Page", "REST API", "Python")
_REFUSAL = re.compile('class="(errorlist|message error")')  # on a form, or in a message

Seconds = dict[str, dict[str, float]]  # by feature, then by interface


class Manager:
    """A feature that is timed several times through one interface keeps its longest time."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.seconds: Seconds = defaultdict(dict)
        self._session = requests.Session()
        login = shell(site, LOG_IN).split()[-1]
        self._session.cookies.update({"sessionid": login, "csrftoken": CSRF})
        token = site.run("user", "token", "manager").strip()
        self._session.headers.update({"X-CSRFToken": CSRF, "Authorization": f"Bearer {token}"})

    def command(self, feature: str, *arguments: object) -> str:
        with self.timing(feature, "Command"):
            return self.site.run(*arguments)

    def python(self, feature: str, expression: str) -> None:
        """Evaluate it in a new interpreter, which has to start and import as a command does."""
        with self.timing(feature, "Python"):
            in_django(self.site, "-c", f"import darega, json; assert {expression}")

    def request(
        self, feature: str, method: str, path: str, *, jobs_of: int | None = None, **body: Any
    ) -> None:
        """Send a request. With `jobs_of`, time it until that campaign's jobs have finished."""
        with self.timing(feature, "REST API" if path.startswith("api/") else "Page"):
            self.send(method, path, **body)
            if jobs_of:
                wait_until(lambda: self._jobs_are_done(jobs_of), seconds=900)

    def send(self, method: str, path: str, **body: Any) -> requests.Response:
        """Send a request without timing it. A refusal raises, so that none passes for speed."""
        response = self._session.request(method, f"{self.site.url}/{path}", **body)
        response.raise_for_status()
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if is_page and ("/login/" in response.url or _REFUSAL.search(response.text)):
            raise RuntimeError(f"{method} {path} was refused")
        return response

    @contextmanager
    def timing(self, feature: str, interface: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        took = time.perf_counter() - started
        self.seconds[feature][interface] = max(took, self.seconds[feature].get(interface, 0))
        print(f"{took:7.2f}  {feature}: {interface}", file=sys.stderr, flush=True)

    def _jobs_are_done(self, campaign: int) -> bool:
        jobs = self.send("GET", f"api/campaigns/{campaign}/jobs/").json()["results"]
        if errors := [job["error"] for job in jobs if job["error"]]:
            raise RuntimeError(errors)
        return all(job["finished"] for job in jobs)
