"""What a marketplace and its workers do, for the tests to share."""

import re
from urllib.parse import urlsplit

from django.test import Client

from annotation.services.marketplaces.orders import order_links
from annotation.services.marketplaces.paid_links import start_paid_set
from annotation.services.marketplaces.results import join_by, reconcile
from tests.site import builders

YAHOO_HEADER = [
    *("設問ID(半角英数字20文字以内)", "チェック設問有無(0:無 1:有)", "チェック設問の解答(F04用)"),
    *("F01:ラベル", "F02:リンクボタン（ＵＲＬ）", "F03:ラベル", "F04:テキストエリア"),
]
LINK, CODE = 4, 6


def tsv(*rows, encoding="cp932"):
    return "".join("\t".join(row) + "\r\n" for row in rows).encode(encoding)


def tasks_in(content):
    header, *rows = (line.split("\t") for line in content.decode().split("\r\n")[:-1])
    assert header == YAHOO_HEADER
    return rows


def start(address, browser=None):
    """The browser, and its page after Start."""
    browser = browser or Client(enforce_csrf_checks=True)
    path = urlsplit(address)._replace(scheme="", netloc="").geturl()
    browser.get(path)
    return browser, browser.post(path, follow=True)


def answer(browser, page):
    names = set(re.findall(r'name="(q\d+)"', page.text))
    assert names, "the page has no questions"
    return browser.post(page.request["PATH_INFO"], dict.fromkeys(names, 0), follow=True)


def code_on(page):
    found = re.search(r'id="completion-code">(\w+)<', page.text)
    return found and found[1]


def new_links(campaign, rows):
    return list(order_links(campaign=campaign, rows=rows).links.order_by("id"))


def finish(link, worker):
    return builders.submit(start_paid_set(link=link, worker_key=worker))


def reconciled(
    campaign, folder, *rows, header=("作業ID", "ワーカーID", "回答"), join=True, **options
):
    path = folder / "results.tsv"
    path.write_bytes(tsv(header, *rows))
    file, _ = reconcile(campaign=campaign, user=None, path=path, name=path.name, **options)
    if join:
        join_by(file=file, user=None)
    return file
