"""A worker's sets."""

import unicodedata

from django.http import Http404

from annotation.models import Campaign, PaidLink, Question, VoteSet, sql, statements

_FROZEN = (
    "case",
    "start",
    "end",
    "wording",
    "blank",
    "excerpt",
    "excerpt_start",
    "phrases",
    "expert",
)


def campaign_at(link: str) -> Campaign:
    return _found(sql.load(Campaign, "link = %s", link))


def set_at(token: str) -> VoteSet:
    return _found(sql.load(VoteSet, "token = %s", token))


def campaign_link_of(vote_set: VoteSet) -> str:
    return str(sql.run(statements.CAMPAIGN_LINK, vote_set.campaign_id)[0][0])


def paid_link_at(token: str) -> PaidLink:
    link = _found(sql.load(PaidLink, "token = %s", token))
    link.campaign = _found(sql.load(Campaign, "id = %s", link.campaign_id))
    return link


def way_back_from(vote_set: VoteSet) -> tuple[str | None, str | None]:
    """For a paid set: its study's completion URL, and its order's pass phrase."""
    ((completion_url, pass_phrase),) = sql.run(statements.WAY_BACK, vote_set.paid_link_id)
    return completion_url, pass_phrase


def questions_of(vote_set: VoteSet) -> list[Question]:
    loaded = sql.load(Question, "id IN (%s)", vote_set.question_ids, only=_FROZEN)
    questions = {question.id: question for question in loaded}
    return [questions[question_id] for question_id in vote_set.question_ids]


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()


def _found(rows: list[sql.Row]) -> sql.Row:
    if not rows:
        raise Http404
    return rows[0]
