"""Which votes fill a question's places.

Every change to a lease or to a vote's standing happens under `locked`, and ends with `settle`.
All the other functions here that take a campaign need its lock.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Campaign, Vote, VoteSet, Worker, sql
from annotation.models.batches import BATCH, batches
from annotation.models.questions import kinds_of
from annotation.models.votes import PLACES_PER_ADDRESS, limits_addresses, ticks_in
from annotation.selectors.tallies import Cast, Derived, Facts, derive, wanted
from annotation.selectors.workers import skills_of
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Skills

# Every set runs these, and the ORM takes several times as long to build them as they take to run.
_CAMPAIGN = "SELECT * FROM annotation_campaign WHERE id = %s"
ANY_OVERDUE = "SELECT 1 FROM annotation_voteset WHERE campaign_id = %s AND expires <= %s LIMIT 1"
_FREE_PLACES = "UPDATE annotation_question SET held = held - 1 WHERE id IN (%s)"
_FACTS = """
    SELECT q.id, q.held, r.is_check, q.suggested,
        q.check_answer, q.phrases, q.fixed_kinds, q.expert, r.ticks
    FROM annotation_question q LEFT JOIN annotation_review r ON r.question_id = q.id
    WHERE q.id IN (%s) AND q.hidden_end IS NULL"""
_CASTS = """
    SELECT id, question_id, standing, worker_id, ticks, unspecified_type, address
    FROM annotation_vote WHERE question_id IN (%s) AND standing IN ('counted', 'spare')"""
_SAVE_DERIVED = f"""
    UPDATE annotation_question SET {", ".join(f"{column} = %s" for column in Derived._fields)},
    held = %s WHERE id = %s"""


@contextmanager
def locked(campaign_id: int) -> Iterator[Campaign]:
    """Hold the campaign's lock in a transaction, and yield its row as it now stands.

    A campaign has one writer at a time, as under SQLite anyway, so nothing can deadlock.
    """
    with transaction.atomic():
        lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
        rows = list(Campaign.objects.raw(f"{_CAMPAIGN} {lock}", [campaign_id]))
        if not rows:
            raise Campaign.DoesNotExist
        yield rows[0]


def end_leases(campaign: Campaign, sets: QuerySet[VoteSet]) -> None:
    """Free the places that these sets hold. The sets can still be answered, late."""
    leases = dict(sets.filter(expires__isnull=False).values_list("id", "held_ids"))
    for held_ids in leases.values():
        free_places(held_ids)
    for ids in batches(leases):
        VoteSet.objects.filter(id__in=ids).update(expires=None, held_ids=[])
    settle(campaign, {question_id for held_ids in leases.values() for question_id in held_ids})


def end_overdue_leases(campaign: Campaign) -> None:
    now = timezone.now()
    if sql.run(ANY_OVERDUE, campaign.id, now):
        end_leases(campaign, campaign.sets.filter(expires__lte=now))


def free_places(held_ids: list[int]) -> None:
    """Let go of one held place in each question. The caller settles them."""
    sql.run(_FREE_PLACES, held_ids)


def shorten_lease(lease: VoteSet, question_ids: set[int]) -> None:
    """Let go of a set's places in these questions, and keep its others. The caller settles them."""
    if question_ids:
        lease.held_ids = [pk for pk in lease.held_ids if pk not in question_ids]
        lease.save(update_fields=["held_ids"])
        free_places(list(question_ids))


def settle(campaign: Campaign, question_ids: Iterable[int]) -> None:
    """Give the questions' free places to their oldest spares, and derive their decisions afresh."""
    for ids in batches(question_ids):
        _settle_batch(campaign, ids)


def free_and_settle(campaign: Campaign, held_ids: list[int]) -> None:
    """`free_places` and `settle` for one set, with one write to each question in place of two.

    On a row's second write in a transaction, PostgreSQL checks all its foreign keys again.
    """
    _settle_batch(campaign, held_ids, freed=1)


def settle_onward(campaign: Campaign, count: int = BATCH) -> None:
    """After a change of settings, settle the next started questions and move `settled_to` on."""
    if campaign.settled_to is None:
        return
    waiting = campaign.questions.filter(started=True, id__gt=campaign.settled_to).order_by("id")
    ids = list(waiting.values_list("id", flat=True)[:count])
    settle(campaign, ids)
    reconsider(campaign, ids)
    campaign.settled_to = ids[-1] if len(ids) == count else None
    campaign.save(update_fields=["settled_to"])


def reconsider(campaign: Campaign, question_ids: Iterable[int]) -> None:
    """Have all who answered these questions judged again, since what they show has changed."""
    for ids in batches(question_ids):
        voters = Vote.objects.filter(question__in=ids).values("worker_id")
        if Worker.objects.filter(id__in=voters).update(unjudged=True):
            campaign.note_new_votes()


def _settle_batch(campaign: Campaign, ids: list[int], freed: int = 0) -> None:
    casts = _casts(campaign, ids)
    skills = skills_of(campaign, {cast.ballot.worker for group in casts.values() for cast in group})
    promoted: set[Cast] = set()
    demoted: set[Cast] = set()
    rows, changed_checks = [], []
    for pk, facts, check_before in _facts(ids):
        facts = facts._replace(held=facts.held - freed)
        before = casts[pk, Vote.Standing.COUNTED]
        counted = _fill_places(campaign, facts, before, casts[pk, Vote.Standing.SPARE], skills)
        if counted != before:
            promoted |= set(counted) - set(before)
            demoted |= set(before) - set(counted)
        derived = derive(campaign, facts, counted, skills)
        if check_before and derived.check_answer != check_before:
            changed_checks.append(pk)
        rows.append(
            [*[json.dumps(v) if isinstance(v, list) else v for v in derived], facts.held, pk]
        )
    for vote_ids in batches(cast.id for cast in promoted):
        votes = Vote.objects.filter(id__in=vote_ids)
        votes.update(standing=Vote.Standing.COUNTED, promoted=timezone.now())
    for vote_ids in batches(cast.id for cast in demoted):
        Vote.objects.filter(id__in=vote_ids).update(standing=Vote.Standing.SPARE)
    sql.run_each(_SAVE_DERIVED, rows)
    reconsider(campaign, changed_checks)


def _fill_places(
    campaign: Campaign, facts: Facts, counted: list[Cast], spares: list[Cast], skills: Skills
) -> list[Cast]:
    """The votes that count: those that did, then spares while places are free, oldest first.

    A vote whose address already has its share of the places is passed over, wherever it stood.
    """
    placed: list[Cast] = []
    by_address: Counter[str] = Counter()

    def place(cast: Cast) -> None:
        if not cast.address or by_address[cast.address] < PLACES_PER_ADDRESS:
            by_address[cast.address] += 1
            placed.append(cast)

    for cast in counted:
        place(cast)
    for cast in spares:
        if wanted(campaign, facts, placed, skills) <= facts.held:
            break
        place(cast)
    return sorted(placed)


def _facts(question_ids: list[int]) -> Iterator[tuple[int, Facts, list[int] | None]]:
    """Each question's id and facts, and its answer as a check so far."""
    for pk, held, is_check, suggested, *stored in sql.run(_FACTS, question_ids):
        check_answer, phrases, fixed_kinds, expert, ticks = (t and json.loads(t) for t in stored)
        kinds = kinds_of(phrases, fixed_kinds)
        yield pk, Facts(kinds, held, expert, ticks, is_check, suggested), check_answer


def _casts(campaign: Campaign, question_ids: list[int]) -> dict[tuple[int, str], list[Cast]]:
    """The questions' counted and spare votes, by question and standing, oldest first."""
    rows = sql.run(_CASTS, question_ids)
    is_limited = limits_addresses(campaign)
    casts = defaultdict(list)
    for pk, question_id, standing, worker_id, ticks, unspecified_type, address in sorted(rows):
        ballot = Ballot(worker_id, ticks_in(ticks))
        cast = Cast(pk, ballot, unspecified_type, address if is_limited else "")
        casts[question_id, standing].append(cast)
    return casts
