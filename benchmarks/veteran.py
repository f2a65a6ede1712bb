"""The CPU for an answer as one worker's votes grow, in the campaign under DAREGA_HOME.

    python -m benchmarks.veteran [--votes 10000]

`answer_cost` runs it. The worker passes every check and takes a minute a set, so screening goes on
judging them. The pages and the assessments run in this process, with no web server.
"""

import argparse
import json
import time
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from annotation.config import startup

startup.load()

from django.db.models import F  # noqa: E402
from django.test import Client  # noqa: E402

from annotation.models import Campaign, Question, VoteSet  # noqa: E402
from annotation.services.voting.screening import assess  # noqa: E402

SETS_TIMED = 50
SETS_AN_ASSESSMENT = 10


def right_form(vote_set: VoteSet) -> dict[str, object]:
    """A check's answer, and otherwise the first option."""
    form: dict[str, object] = {}
    questions = Question.with_made_checks.in_bulk(vote_set.question_ids)
    for position, pk in enumerate(vote_set.question_ids, 1):
        question = questions[pk]
        form[f"q{position}"] = (question.check_answer or [0])[0]
    return form


def post(browser: Client, address: str, form: dict[str, object]) -> Any:
    """Send a form as a browser does. The test client's default is multipart, which costs more."""
    return browser.post(address, urlencode(form), "application/x-www-form-urlencoded", follow=True)


def answer_set(browser: Client, link: str) -> tuple[int, float]:
    """Start, answer and see the code. Returns the answers, and the server's CPU seconds."""
    started = time.process_time()
    address = browser.post(link)["Location"]
    browser.get(address)
    seconds = time.process_time() - started
    in_hand = VoteSet.objects.filter(token=address.split("/")[-2])
    in_hand.update(shown=F("shown") - timedelta(minutes=1))
    form = right_form(in_hand.get())
    started = time.process_time()
    if b"completion-code" not in post(browser, address, form).content:
        raise RuntimeError("the set was refused")
    return len(form), seconds + time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--votes", type=int, default=10_000)
    votes = parser.parse_args().votes
    campaign = Campaign.objects.get()
    link = f"/w/{campaign.link}/"
    browser = Client(headers={"Host": "127.0.0.1", "X-Forwarded-For": "198.19.0.1"})
    browser.get(link)
    browser.post(f"{link}practice/", {f"q{position}": 0 for position in range(1, 5)})
    costs: list[tuple[int, float]] = []
    while len(costs) < votes // campaign.set_size + SETS_TIMED:
        answers, seconds = answer_set(browser, link)
        if len(costs) % SETS_AN_ASSESSMENT == 0:
            started = time.process_time()
            assess(campaign.id)
            seconds += time.process_time() - started
        costs.append((answers, seconds))

    def milliseconds(sets: list[tuple[int, float]]) -> float:
        return round(1000 * sum(s for _, s in sets) / sum(n for n, _ in sets), 2)

    early, late = costs[SETS_TIMED : 2 * SETS_TIMED], costs[-SETS_TIMED:]
    print(json.dumps({"early_ms": milliseconds(early), "late_ms": milliseconds(late)}))


if __name__ == "__main__":
    main()
