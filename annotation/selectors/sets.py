"""A worker's sets."""

import unicodedata

from annotation.models import Campaign, Question, VoteSet


def questions_of(vote_set: VoteSet) -> list[Question]:
    questions = Question.objects.in_bulk(vote_set.question_ids)
    return [questions[question_id] for question_id in vote_set.question_ids]


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()
