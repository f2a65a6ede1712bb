"""A scripted worker, who uses the plain HTML forms as a browser without JavaScript would."""

import random
import re
import time
from collections.abc import Callable
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from ipaddress import IPv4Address
from urllib.parse import urlencode, urlsplit

Form = list[tuple[str, str]]

_CHECKBOX = re.compile(r'<input type="checkbox" name="([^"]+)" value="([^"]+)"')
_FIRST_ADDRESS = IPv4Address("198.18.0.1")  # of the range that is set aside for benchmarks
_CODE = re.compile(r'id="completion-code">([^<]+)<')


class HttpError(Exception):
    pass


class ScriptedWorker:
    """With `own_address`, it seems to come through a proxy from an address that its seed gives."""

    def __init__(self, link: str, seed: int = 0, *, own_address: bool = False) -> None:
        address = urlsplit(link)
        self.link = self.path = address.path
        self.connection = HTTPConnection(address.netloc, timeout=60)
        self.cookies = SimpleCookie()
        self.random = random.Random(seed)
        self.forwarded = {"X-Forwarded-For": str(_FIRST_ADDRESS + seed)} if own_address else {}
        self.page = ""
        self.latencies: list[float] = []

    def open(self, path: str, form: Form | None = None) -> None:
        """Load a page, following redirects."""
        headers = {"Cookie": "; ".join(f"{k}={v.value}" for k, v in self.cookies.items())}
        headers |= self.forwarded
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        method, body = ("GET", None) if form is None else ("POST", urlencode(form).encode())
        started = time.perf_counter()
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            page = response.read().decode()
        except Exception:
            self.connection.close()
            raise
        self.latencies.append(time.perf_counter() - started)
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        if response.status == 302:
            self.open(response.headers["Location"])
        elif response.status == 200:
            self.path, self.page = path, page
        else:
            raise HttpError(f"{method} gave {response.status}")

    def start(self) -> dict[str, list[str]]:
        """Press Start, and return each question's option values; nothing if there is no set."""
        self.open(self.link)
        self.open(self.link, [])
        if self.path.endswith("/practice/"):
            self.open(self.path, self.choose(self.options()))
            self.open(self.link, [])
        self.connection.close()  # the server does too, long before a person has answered
        return self.options()

    def options(self) -> dict[str, list[str]]:
        options: dict[str, list[str]] = {}
        for name, value in _CHECKBOX.findall(self.page):
            options.setdefault(name, []).append(value)
        return options

    def choose(self, options: dict[str, list[str]]) -> Form:
        """Mostly the first option, so that some questions are decided and some are not."""
        form = []
        for name, values in options.items():
            tick = values[0] if self.random.random() < 0.5 else self.random.choice(values)
            form += [(name, tick), (f"{name}-type", "人"), (f"{name}-ms", "9000")]
            form += [(f"{name}-other", "父" if tick == values[-1] else "")]
        return form

    def submit(self, form: Form) -> str:
        self.open(self.path, form)
        self.connection.close()
        if not (code := _CODE.search(self.page)):
            raise HttpError("the last page has no completion code")
        return code[1]

    def do_set(self, think: Callable[[], None] = lambda: None) -> str | None:
        """Answer one set and return its code, or None if there was none."""
        if not (options := self.start()):
            return None
        think()
        return self.submit(self.choose(options))
