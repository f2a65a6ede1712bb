"""What a campaign's workers are told before they start: examples, practice and consent."""

import json
from typing import NamedTuple

from django.db.models import Count

from annotation.models import Campaign, Lesson, Worker, sql
from annotation.models.tokens import digest
from annotation.selectors import built_in_lessons
from annotation.selectors.built_in_lessons import Explained
from annotation.selectors.posed import Posed
from nlp.questions.records import Kind

_OWN_LESSONS = """
    SELECT posed, ticks, explanation FROM annotation_lesson
    WHERE campaign_id = %s AND use = %s ORDER BY id"""


class ConsentVersion(NamedTuple):
    version: int
    text: str
    workers: int  # who accepted it


def examples_of(campaign: Campaign) -> list[Explained]:
    """The examples on the workers' first page: the built-in ones, and then the campaign's own."""
    built_in = built_in_lessons.PROSE_EXAMPLES, built_in_lessons.DIALOGUE_EXAMPLES
    return _built_in(campaign, *built_in) + _own(campaign, Lesson.Use.EXAMPLE)


def practice_of(campaign: Campaign) -> list[Explained]:
    """The questions that a worker answers before their first set. There may be none."""
    if not campaign.quality_control:
        return []
    built_in = built_in_lessons.PROSE_PRACTICE, built_in_lessons.DIALOGUE_PRACTICE
    return _built_in(campaign, *built_in) + _own(campaign, Lesson.Use.PRACTICE)


def explained(lesson: Lesson) -> Explained:
    return Explained(Posed.from_json(lesson.posed), tuple(lesson.ticks), lesson.explanation)


def needs_practice(campaign: Campaign, worker: Worker) -> bool:
    """Whether the worker has yet to practise."""
    if not campaign.quality_control or worker.practice_score is not None:
        return False
    return campaign.built_in_lessons or bool(practice_of(campaign))


def failed_practice(campaign: Campaign, worker: Worker) -> bool:
    """Whether the worker missed the pass mark. With every answer right, nobody does."""
    score = worker.practice_score
    return score is not None and score < campaign.pass_mark and score < len(practice_of(campaign))


def needs_consent(campaign: Campaign, worker: Worker) -> bool:
    """Whether the campaign has a consent text that the worker has not accepted as it now stands."""
    if not campaign.consent_text or campaign.simulation:
        return False
    return not (worker.id and worker.acceptances.filter(consent__text=campaign.consent_text))


def consent_digest(campaign: Campaign) -> str:
    """Names the present consent text in a form, so that nobody accepts one that they never saw."""
    return digest(campaign.consent_text)


def consent_versions(campaign: Campaign) -> list[ConsentVersion]:
    """Each consent text that a worker has accepted, oldest first."""
    versions = campaign.consents.annotate(workers=Count("acceptances")).order_by("version")
    return [ConsentVersion(*row) for row in versions.values_list(*ConsentVersion._fields)]


def _own(campaign: Campaign, use: Lesson.Use) -> list[Explained]:
    return [
        Explained(Posed.from_json(json.loads(posed)), tuple(json.loads(ticks)), explanation)
        for posed, ticks, explanation in sql.run(_OWN_LESSONS, campaign.id, use.value)
    ]


def _built_in(
    campaign: Campaign, prose: tuple[Explained, ...], dialogue: tuple[Explained, ...]
) -> list[Explained]:
    """The lessons for the campaign's main kind of text, and for its cases.

    Those about ガ teach the fixed options, so every campaign has them. With both kinds of text,
    the rarer one adds its lessons about 著者 and 読者, which are worded differently there.
    """
    if not campaign.built_in_lessons:
        return []
    main, rarer = (dialogue, prose) if campaign.dialogue_share > 0.5 else (prose, dialogue)
    lessons = [lesson for lesson in main if lesson.question.case in ("ガ", *campaign.cases)]
    if 0 < campaign.dialogue_share < 1:
        lessons += [
            lesson
            for lesson in rarer
            if lesson.question.kinds[lesson.ticks[0]] in (Kind.AUTHOR, Kind.READER)
        ]
    return lessons
