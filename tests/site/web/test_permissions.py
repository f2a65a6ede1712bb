"""Every URL, with every role. A new view fails here until ALLOWED says who may use it."""

import io
import shutil

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation.models import Job
from annotation.services import teams
from annotation.services.jobs import lifecycle
from annotation.services.marketplaces import orders
from annotation.services.releases import sharing
from annotation.services.training import corpora, predictions, suggestions, trainings
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question
from tests.site import builders
from tests.site.teams import bearer, browser_of, member, released

MANAGERS = {"administrator", "manager"}
REVIEWERS = MANAGERS | {"reviewer"}
RESEARCHERS = MANAGERS | {"researcher"}
CREATORS = MANAGERS | {"other manager"}
USERS = CREATORS | REVIEWERS | RESEARCHERS
ANYONE = USERS | {"anonymous"}


def each(people, names):
    return dict.fromkeys(names.split(), people)


# A pair is who may read and who may write.
ALLOWED = {
    **each(ANYONE, "login invitation public-release public-download api-schema api-docs"),
    "health": ANYONE,
    **each(USERS, "campaigns account change-password logout"),
    **each(CREATORS, "new-campaign new-sample"),
    **each(MANAGERS, "overview change-state settings texts change-upload job questions exclude"),
    **each(MANAGERS, "results change-threshold quality workers change-worker publish share"),
    **each(MANAGERS, "people change-member uninvite log"),
    **each(MANAGERS, "instructions teach unteach"),
    **each(MANAGERS, "api-lessons api-lesson api-consents api-acceptances"),
    **each(MANAGERS, "archive delete-campaign exclude-found undo-exclusion api-archive"),
    **each(MANAGERS, "api-search api-doubtful api-predicates api-excluded api-inclusions"),
    **each(MANAGERS, "api-exclusions api-exclusion api-members api-member"),
    **each(MANAGERS, "api-invitations api-invitation"),
    **each(REVIEWERS, "reviews review api-reviews api-review api-review-queue"),
    **each(RESEARCHERS, "releases download completed api-completed api-typed-text"),
    **each(MANAGERS, "delete-release personal-data api-personal-data"),
    **each(MANAGERS, "api-orders api-order api-tasks"),
    **each(MANAGERS, "api-read-again api-cancel-import"),
    **each(MANAGERS, "api-campaign api-state api-uploads api-upload api-jobs api-job api-votes"),
    **each(MANAGERS, "api-questions api-question api-workers api-worker api-block api-restore"),
    **each((RESEARCHERS, MANAGERS), "api-releases api-release api-download"),
    **each(RESEARCHERS, "models role-models upload-corpus remove-corpus model change-model"),
    **each(RESEARCHERS, "download-model api-corpora api-corpus api-models api-model api-cancel"),
    **each(RESEARCHERS, "api-resume api-model-download api-predictions"),
    **each(MANAGERS, "question-order api-question-order assist api-assist"),
    **each(RESEARCHERS, "suggestions remove-suggestions download-suggestions"),
    **each(RESEARCHERS, "api-suggestion-sets api-suggestion-set api-suggestions-download"),
    "resolve": USERS,
    "simulate": CREATORS,
    "api-prediction": {"researcher"},  # whose prediction it is
    "api-sharing": MANAGERS,
    "api-campaigns": (USERS, CREATORS),
    "api-not-found": set(),
    "revoke-token": {"manager"},  # whose token it is
}
ALLOWED_UNDER = {"w/": ANYONE, "campaigns/<int:campaign_id>/marketplace/": MANAGERS}


def routes(patterns=None, prefix="", parameters=()):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route, names = prefix + str(entry.pattern), (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route, names)
        else:
            yield entry, route, names


def allowed(name, route, method):
    under = [people for prefix, people in ALLOWED_UNDER.items() if route.startswith(prefix)]
    assert under or name in ALLOWED, f"Say in ALLOWED who may use {route}"
    people = ALLOWED.get(name, *under)
    return people[method != "get"] if isinstance(people, tuple) else people


def methods_of(view):
    if hasattr(view, "cls"):
        return [m for m in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, m)]
    return ["get", "post"]


def things_in(campaign, manager):
    """A real value for each parameter of the URLs."""
    vote_set = builders.start(campaign)
    builders.submit(vote_set)
    release = released(campaign)
    sharing.make_public(release=release, user=manager, licence="CC0", citation="None needed")
    shutil.copyfile(release.path, release.completed_path)
    release.completion = release.job  # as if a job had written the completed KNP
    release.save()
    order = orders.order_links(campaign=campaign, rows=1)
    study = orders.set_study(
        campaign=campaign, id_parameter="id", completion_url="https://example.org/"
    )
    question = campaign.questions.get()
    exclusion = campaign.exclusions.create(search={"words": "本"}, question_ids=[], size=0)
    reviewer = campaign.memberships.get(role="reviewer").user
    review_question(question=question, user=reviewer, answer=Answer((0,)), is_check=False)
    return researchers_things(campaign, release) | {
        "exclusion_id": exclusion.id,
        "campaign_id": campaign.id,
        "upload_id": campaign.uploads.get().id,
        "job_id": release.job_id,
        "question_id": question.id,
        "worker_id": vote_set.worker_id,
        "number": release.number,
        "member_id": campaign.memberships.latest("id").id,
        "invitation token": teams.invite(campaign=campaign, user=manager, role="reviewer"),
        "invitation_id": campaign.invitations.get().id,
        "link": campaign.link,
        "set token": vote_set.token,
        "token": order.links.get().token,
        "study link": study.link,
        "order_id": order.id,
        "part": 1,
        "file_id": campaign.result_files.create(name="results.csv", digest="0").id,
    }


def researchers_things(campaign, release):
    owner = {"campaign": campaign, "user": campaign.memberships.get(role="researcher").user}
    corpus = corpora.upload_corpus(**owner, task="roles", name="a.csv", content=io.BytesIO())
    lifecycle.note_runner("elsewhere", Job.Queue.TRAINING)  # so that this needs no extra
    model = trainings.start_training(**owner, task="arguments", release=release)
    model.scores = {"dev": {}, "test": {}}
    model.save()
    model.folder.mkdir(parents=True)
    prediction = predictions.ask(model=model, user=owner["user"], text="読んだ。")
    suggested = suggestions.suggest_by_file(**owner, file_name="a.csv", content=io.BytesIO())
    ids = {"corpus_id": corpus.id, "model_id": model.id, "prediction_id": prediction.id}
    return ids | {"set_id": suggested.id}


def address(entry, parameters, things):
    """The URL, and whether all that it names exists."""
    values = {p: things.get(f"{entry.name} {p}", things.get(p)) for p in parameters}
    url = reverse(entry.name, kwargs={p: value or 1 for p, value in values.items()})
    return url, all(values.values())


def attempt(client, method, url, headers):
    """The response to a request whose effects are undone."""
    client.cookies, cookies = type(client.cookies)(client.cookies), client.cookies
    with transaction.atomic():
        response = getattr(client, method)(url, headers=headers)
        response.getvalue()  # reading a download closes its file
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def is_refusal(response):
    to_login = response.headers.get("Location", "").startswith(reverse("login") + "?next=")
    return response.status_code in (401, 403, 404) or to_login


@pytest.fixture
def world(manager, make_campaign):
    campaign = make_campaign(1, quota=1)
    outsider = User.objects.create_user("outsider")
    people = {
        "administrator": User.objects.create_superuser("administrator"),
        "manager": manager,
        "reviewer": member(campaign, "reviewer"),
        "researcher": member(campaign, "researcher"),
        "other manager": outsider,
    }
    elsewhere = builders.open_campaign(outsider, 1, quota=1)
    callers = {who: (browser_of(user), bearer(user)) for who, user in people.items()}
    things = things_in(campaign, manager) | {"token_id": manager.api_tokens.get().id}
    return callers | {"anonymous": (Client(), {})}, things, elsewhere


def test_every_url_admits_those_listed_and_nobody_else(world):
    callers, things, _ = world
    faults = []
    for entry, route, parameters in routes():
        url, is_real = address(entry, parameters, things)
        for method in methods_of(entry.callback):
            people = allowed(entry.name, route, method)
            for who, (client, headers) in callers.items():
                response = attempt(client, method, url, headers)
                if who in people:
                    absent = response.status_code == 404 and not is_real
                    right = absent or not is_refusal(response)
                elif who == "other manager" and "campaign_id" in parameters:
                    right = response.status_code == 404
                else:
                    wrong_method = response.status_code == 405 and entry.name == "revoke-token"
                    right = is_refusal(response) or wrong_method
                if not right:
                    faults.append(f"{who}: {method} {url} gave {response.status_code}")
    assert not faults, "\n".join(faults)
    assert ALLOWED.keys() <= {entry.name for entry, _, _ in routes()}


def test_nothing_is_reached_through_another_campaigns_address(world):
    callers, things, elsewhere = world
    client, headers = callers["other manager"]
    statuses = {}
    for entry, _, parameters in routes():
        url, is_real = address(entry, parameters, things | {"campaign_id": elsewhere.id})
        if is_real and "campaign_id" in parameters and len(parameters) > 1:
            for method in methods_of(entry.callback):
                statuses[method, url] = attempt(client, method, url, headers).status_code
    assert set(statuses.values()) == {404, 405}, statuses


def test_a_session_does_not_open_the_api_nor_a_token_the_pages(manager, manager_client):
    assert manager_client.get(reverse("api-campaigns")).status_code == 401
    assert is_refusal(Client().get(reverse("campaigns"), headers=bearer(manager)))
