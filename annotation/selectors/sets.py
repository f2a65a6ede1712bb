"""A worker's sets."""

import unicodedata

from django.http import Http404

from annotation.models import Campaign, Question, VoteSet, sql, statements


def campaign_at(link: str) -> Campaign:
    return _found(sql.load(Campaign, "link = %s", link))


def set_at(token: str) -> VoteSet:
    return _found(sql.load(VoteSet, "token = %s", token))


def campaign_link_of(vote_set: VoteSet) -> str:
    return str(sql.run(statements.CAMPAIGN_LINK, vote_set.campaign_id)[0][0])


def questions_of(vote_set: VoteSet) -> list[Question]:
    questions = {q.id: q for q in sql.load(Question, "id IN (%s)", vote_set.question_ids)}
    return [questions[question_id] for question_id in vote_set.question_ids]


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()


def _found(rows: list[sql.Row]) -> sql.Row:
    if not rows:
        raise Http404
    return rows[0]
