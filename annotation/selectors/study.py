"""How a campaign's workers were instructed, screened and paid, for a release's data card."""

from typing import Any

from django.db.models import Count, Q
from django.db.models.functions import Coalesce
from django.utils import translation

from annotation.models import Campaign, Vote, Worker
from annotation.selectors.built_in_lessons import Explained
from annotation.selectors.lessons import ConsentVersion, consent_versions, examples_of, practice_of
from annotation.selectors.suggestions import assisting_set, measured_skill
from annotation.selectors.times import working_time


def study_facts(campaign: Campaign) -> dict[str, Any]:
    """The `study` of release.json."""
    time = working_time(campaign)
    with translation.override("ja"):  # as workers get the built-in explanations by default
        instructions = {
            "notice": campaign.notice,
            "guideline": campaign.guideline,
            "examples": "\n\n".join(map(_worded, examples_of(campaign))),
            "practice": "\n\n".join(map(_worded, practice_of(campaign))),
        }
    consents = consent_versions(campaign)
    if campaign.consent_text and all(text != campaign.consent_text for _, text, _ in consents):
        consents.append(ConsentVersion(len(consents) + 1, campaign.consent_text, workers=0))
    return {
        "instructions": instructions,
        "consents": [consent._asdict() for consent in consents],
        "pay": _pay(campaign),
        "time": time._asdict() if time else None,
        "screening": _screening(campaign),
        "model": _assisting_model(campaign),
    }


def people_who_answered(campaign: Campaign) -> int:
    """How many people sent a set, counting joined workers once."""
    done = campaign.sets.filter(submitted__isnull=False).exclude(question_ids=[])
    return done.values(person=Coalesce("worker__person", "worker")).distinct().count()


def _worded(lesson: Explained) -> str:
    """A lesson as plain text: its passage with the blank, and then its answer and the reason."""
    question = lesson.question
    blank = question.blank - question.excerpt_start
    passage = f"{question.excerpt[:blank]}（＿＿{question.case}）{question.excerpt[blank:]}"
    right = (question.options[tick] for tick in lesson.ticks)
    answers = (question.text_at(option.start, option.end) or option.kind for option in right)
    return f"{passage}\n→ {', '.join(answers)}: {lesson.explanation}"


def _assisting_model(campaign: Campaign) -> dict[str, Any] | None:
    """The assisted rule's further voter, and how it did on questions decided without it."""
    suggestions, measured = assisting_set(campaign), measured_skill(campaign)
    if suggestions is None:
        return None
    return {
        "name": suggestions.name,
        "origin": suggestions.origin,
        "held_out": measured.agreement.trials if measured else 0,
        "agreed": measured.agreement.hits if measured else 0,
    }


def _pay(campaign: Campaign) -> dict[str, Any]:
    done = campaign.sets.filter(submitted__isnull=False, surplus=False)
    sets_at = dict(done.values_list("price").annotate(Count("id")).order_by("price"))
    return {
        "prices": list(sets_at),
        "sets": sum(sets_at.values()),
        "yen": sum(price * sets for price, sets in sets_at.items()),
        "fee_percent": campaign.fee,
        "time_limit": campaign.time_limit,
    }


def _screening(campaign: Campaign) -> dict[str, int]:
    def people(condition: Q) -> Count:
        return Count(Coalesce("person", "id"), filter=condition, distinct=True)

    pass_mark = min(campaign.pass_mark, len(practice_of(campaign)))
    workers = campaign.workers.aggregate(
        failed_practice=people(Q(practice_score__lt=pass_mark)),
        stopped=people(Q(state=Worker.State.STOPPED)),
        hurried=people(Q(state=Worker.State.HURRIED)),
        blocked=people(Q(state=Worker.State.BLOCKED)),
        joined=people(Q(person__isnull=False)),
    )
    votes = Vote.objects.filter(worker__campaign=campaign).exclude(standing=Vote.Standing.COUNTED)
    standing = dict(votes.values_list("standing").annotate(Count("id")))
    return workers | {
        "checks_answered": standing.get(Vote.Standing.CHECK, 0),
        "withdrawn_votes": standing.get(Vote.Standing.WITHDRAWN, 0),
        "spare_votes": standing.get(Vote.Standing.SPARE, 0),
    }
