"""A worker's sets."""

import unicodedata

from django.shortcuts import get_object_or_404

from annotation.models import Campaign, PaidLink, Question, VoteSet, sql, statements


def campaign_at(link: str) -> Campaign:
    return get_object_or_404(Campaign, link=link)


def set_at(token: str) -> VoteSet:
    return get_object_or_404(VoteSet, token=token)


def campaign_link_of(vote_set: VoteSet) -> str:
    return str(sql.run(statements.CAMPAIGN_LINK, vote_set.campaign_id)[0][0])


def paid_link_at(token: str) -> PaidLink:
    return get_object_or_404(PaidLink.objects.select_related("campaign"), token=token)


def way_back_from(vote_set: VoteSet) -> tuple[str | None, str | None]:
    """For a paid set: its study's completion URL, and its order's pass phrase."""
    ((completion_url, pass_phrase),) = sql.run(statements.WAY_BACK, vote_set.paid_link_id)
    return completion_url, pass_phrase


def questions_of(vote_set: VoteSet) -> list[Question]:
    loaded = Question.objects.filter(id__in=vote_set.question_ids)
    questions = {question.id: question for question in loaded}
    return [questions[question_id] for question_id in vote_set.question_ids]


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()
