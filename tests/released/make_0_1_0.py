"""Make the files in `0.1.0/` with the code of that release. The tests only read them.

git worktree add ../darega-0.1.0 45cc422
PYTHONPATH=../darega-0.1.0 python tests/released/make_0_1_0.py tests/released/0.1.0

Run it in that release's environment. Its answers are scripted, and its models are tiny.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from annotation.config import startup

PASSWORD = "a long phrase 7"
TEXTS = ["先生が本を買った。すぐに帰った。", "母が花を買った。また来てください。"]


def fill_raw_text_campaign(user):
    """Votes of every standing, three reviews, a blocked worker, an order and a set in hand."""
    from annotation.models import Campaign, Worker
    from annotation.selectors.sets import questions_of
    from annotation.services import assigning, blocking, campaigns, ordering, redeeming, reviewing
    from annotation.services.samples import SAMPLES
    from annotation.services.voting import Answer, submit_set
    from tests.site import builders

    def answer(vote_set, pick):
        answers = [pick(question, len(question.phrases)) for question in questions_of(vote_set)]
        submit_set(vote_set=vote_set, answers=answers)

    def varied(question, phrases):
        """Each kind of answer leads in some question."""
        return [
            Answer((0,), milliseconds=4000),
            Answer((phrases,)),
            Answer((phrases + 1,)),
            Answer((phrases + 2,), unspecified_type="物"),
            Answer((phrases + 3,)),
            Answer((phrases + 4,), other_text="店の人"),
            Answer((0, 1)),
        ][question.id % 7]

    def start(worker):
        return assigning.start_set(campaign_id=campaign.id, worker_key=worker)

    campaign = builders.draft_campaign(user, name="sample", quota=3, threshold=2, set_size=8)
    text = (SAMPLES / "sample.txt").read_text("utf-8")
    builders.imported(campaign, text, "sample.txt", unit="paragraph")
    campaign = campaigns.set_state(campaign=campaign, user=user, state=Campaign.State.OPEN)
    answer(start("blocked"), lambda _, phrases: Answer((phrases + 1,)))
    blocking.block_worker(worker=Worker.objects.get(), user=user)
    order = ordering.order_links(campaign=campaign, rows=3)
    used, too_late, unused = order.links.order_by("id")
    answer(redeeming.start_paid_set(link=used, worker_key="paid"), varied)
    for worker in ("first", "second", "first", "second"):
        answer(start(worker), varied)
    in_hand = start("slow")
    redeeming.start_paid_set(link=too_late, worker_key="late")  # 0.1.0 gave an empty set a code

    asked = {q.text_at(q.start, q.end): q for q in campaign.questions.all()}
    for predicate, ticks, words in [
        ("伝えた", [-1], "届いた"),  # words that were not offered
        ("焼いています", [0, -1], "駅前に小さな"),  # those, and an option
        ("ながめて", [-2], ""),  # 該当なし
    ]:
        question = asked[predicate]
        ticks = tuple(tick % len(question.options) for tick in ticks)
        marked = Answer(ticks, other_text=words)
        reviewing.review_question(question=question, user=user, answer=marked, is_check=False)
    return {
        "used_link": used.token,
        "unused_link": unused.token,
        "set_in_hand": in_hand.token,
    }


def fill_adaptive_campaign(user):
    """Uploaded KNP with experts' answers, and workers whose skill has been fitted."""
    from annotation.services.assessing import assess

    from tests.site import builders

    campaign = builders.open_campaign(user, 12, expert=True, name="adaptive", rule="adaptive")
    for ticks in [builders.BROTHER] * 3 + [builders.SISTER] + [builders.BROTHER] * 2:
        builders.vote(campaign, ticks)
    assess(campaign.id)


def write_site(out):
    from annotation.selectors.backups import write_backup
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.db import connection

    from annotation.models import Campaign
    from annotation.services.accounts import create_api_token
    from tests.site import builders, teams

    user = User.objects.create_superuser("manager", password=PASSWORD)
    expected = fill_raw_text_campaign(user)
    fill_adaptive_campaign(user)
    release = teams.released(Campaign.objects.get(name="sample"))
    shutil.copy(release.path, out / "release.zip")
    expected["api_token"] = create_api_token(user=user, name="script")
    expected["campaigns"] = {
        campaign.name: {
            "link": campaign.link,
            "codes": sorted(campaign.sets.exclude(code=None).values_list("code", flat=True)),
            "questions": builders.exported(campaign),
            "knp": "".join(builders.exports.FORMATS["knp"](campaign)),
            "votes": "".join(builders.exports.FORMATS["votes"](campaign)),
        }
        for campaign in Campaign.objects.all()
    }
    with (out / "backup.zip").open("wb") as backup:
        write_backup(backup)
    connection.close()
    shutil.rmtree(settings.HOME / "broker")
    shutil.make_archive(out / "home", "zip", settings.HOME)
    return expected


def write_models(out):
    from nlp.resolver import training as resolver_training
    from nlp.resolver.candidates import find_candidates
    from nlp.resolver.trained import Resolver
    from nlp.roles import training as role_training
    from nlp.roles.examples import read_examples
    from nlp.roles.settings import Model
    from nlp.roles.trained import Labeller
    from tests.nlp import tiny_models, tiny_roles

    encoder = tiny_models.write_encoder(Path("encoder"))
    corpus = tiny_models.write_corpus(Path("corpus"))
    models = Path("models")
    settings = tiny_models.quick_settings(encoder)
    resolver_training.train(settings, out=models / "resolver", expert=[corpus])
    candidates = find_candidates(TEXTS)
    found = Resolver.load(models / "resolver").resolve(candidates)
    expected = {
        "analysed": [own.document for own in candidates],
        "arguments": [
            [argument.to_record("", text) for argument in arguments]
            for text, arguments in zip(TEXTS, found, strict=True)
        ],
        "role_examples": tiny_roles.role_records()[:18],
        "roles": {},
    }
    roles = tiny_roles.write_role_corpus(Path())
    for model in (Model.TRANSFORMER, Model.THREE_LAYER, Model.SVM):
        vectors = "" if model == Model.TRANSFORMER else str(roles.vectors)
        settings = tiny_roles.quick_role_settings(roles, model, encoder=str(encoder))
        folder = models / model
        role_training.train(settings._replace(vectors=vectors), out=folder, examples=roles.train)
        expected["roles"][model] = Labeller.load(folder).predict(read_examples(roles.dev))
    shutil.make_archive(out / "models", "zip", models)
    return expected


def main():
    out = Path(sys.argv[1]).resolve()
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["DAREGA_HOME"] = "home"
        startup.load()
        startup.migrate()
        expected = write_site(out) | write_models(out)
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
