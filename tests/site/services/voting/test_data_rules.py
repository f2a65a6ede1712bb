"""Whatever workers and managers do, and in whatever order, the data keeps its rules."""

import os
from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.models import Campaign, Vote, VoteSet, Worker
from annotation.services import campaigns
from annotation.services.voting import workers
from annotation.services.voting.aliases import regroup_workers
from annotation.services.voting.practice import record_practice
from annotation.services.voting.screening import assess
from tests.site import builders
from tests.site.builders import BROTHER, NONE, OTHER, SISTER, knp_document

KEYS = list("abcdef")
TICKS = st.sampled_from([(BROTHER,), (BROTHER,), (SISTER,), (BROTHER, SISTER), (NONE,), (OTHER,)])
PICK = st.integers(0, 99)
CONTENT = ("question_id", "worker_id", "vote_set_id", "ticks")


class Voting(RuleBasedStateMachine):
    def __init__(self, campaign_id):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.campaign = Campaign.objects.get(id=campaign_id)
        self.is_open = True
        self.sets = {}  # as each worker's page last showed them
        self.codes = {}
        self.cast = []
        self.shown = self._shown()

    def teardown(self):
        transaction.set_rollback(True)
        self.atomic.__exit__(None, None, None)

    @rule(key=st.sampled_from(KEYS))
    def start(self, key):
        self._start(key)

    def _start(self, key):
        if self.campaign.quality_control:
            record_practice(campaign=self.campaign, worker_key=key, score=4)
        outcome = builders.start(self.campaign, key)
        if isinstance(outcome, VoteSet):
            assert self.is_open
            assert not Worker.objects.get(id=outcome.worker_id).is_barred
            assert outcome.id not in self.codes
            assert 0 < len(set(outcome.question_ids)) == len(outcome.question_ids)
            assert len(outcome.question_ids) <= self.campaign.set_size
            self.sets[outcome.id] = outcome
            return outcome.id
        return None

    @precondition(lambda self: self.sets)
    @rule(pick=PICK, ticks=TICKS)
    def submit(self, pick, ticks):
        self._submit(self._pick(self.sets.values(), pick), ticks)

    @rule(key=st.sampled_from(KEYS), ticks=TICKS)
    def answer_at_once(self, key, ticks):
        if set_id := self._start(key):
            self._submit(self.sets[set_id], ticks)

    @precondition(lambda self: self.sets)
    @rule(pick=PICK)
    def expire(self, pick):
        lease = VoteSet.objects.filter(id=self._pick(self.sets, pick), expires__isnull=False)
        lease.update(expires=timezone.now() - timedelta(seconds=1))

    @precondition(lambda self: self.sets)
    @rule(pick=PICK)
    def block(self, pick):
        workers.block_worker(worker=self._worker(pick), user=None)

    @precondition(lambda self: self.sets)
    @rule(pick=PICK)
    def undo(self, pick):
        if barred := list(Worker.objects.filter(state__in=Worker.BARRED).order_by("id")):
            workers.restore_worker(worker=self._pick(barred, pick), user=None)

    @precondition(lambda self: len(self.sets) > 1)
    @rule(first=PICK, second=PICK)
    def join(self, first, second):
        ids = [self._worker(first).id, self._worker(second).id]
        regroup_workers(campaign_id=self.campaign.id, groups=[ids])

    @precondition(lambda self: self.sets)
    @rule()
    def close_or_reopen(self):
        self.is_open = not self.is_open
        state = Campaign.State.OPEN if self.is_open else Campaign.State.CLOSED
        campaigns.set_state(campaign=self.campaign, user=None, state=state)

    @precondition(lambda self: self.codes and self.campaign.quality_control)
    @rule()
    def screen_and_refit(self):
        assess(self.campaign.id)

    @invariant()
    def rules_hold(self):
        votes = list(Vote.objects.select_related("worker").order_by("id"))
        sets = {vote_set.id: vote_set for vote_set in VoteSet.objects.select_related("worker")}
        assert [tuple(getattr(vote, name) for name in CONTENT) for vote in votes] == self.cast
        assert {pk: s.code for pk, s in sets.items() if s.code} == self.codes

        leases = [vote_set for vote_set in sets.values() if vote_set.expires]
        assert self.is_open or not leases
        assert not any(lease.worker.is_barred or lease.code for lease in leases)
        held = Counter(pk for lease in leases for pk in lease.held_ids)

        by_question = defaultdict(list)
        for vote in votes:
            is_check = sets[vote.vote_set_id].check_id == vote.question_id
            assert is_check == (vote.standing == Vote.Standing.CHECK)
            if not is_check:
                by_question[vote.question_id].append(vote)
        for question in self.campaign.questions.all():
            assert (question.excerpt, question.phrases) == self.shown[question.id]
            assert question.held == held[question.id]
            self._check_places(question, by_question[question.id])

    def _check_places(self, question, votes):
        counted = [vote for vote in votes if vote.standing == Vote.Standing.COUNTED]
        spares = [vote for vote in votes if vote.standing == Vote.Standing.SPARE]
        assert question.counted == len(counted)
        assert question.counted + question.held <= question.quota <= self.campaign.quota
        assert not spares or not question.free
        if question.asked and self.campaign.rule == Campaign.Rule.THRESHOLD:
            assert question.quota == self.campaign.quota
        tally = Counter(tick for vote in counted for tick in vote.ticks)
        assert +Counter(dict(enumerate(question.tally))) == tally

        def person(vote):
            return vote.worker.person_id or vote.worker_id

        welcome = {person(vote) for vote in votes if not vote.worker.is_barred}
        assert sorted(map(person, counted + spares)) == sorted(welcome)

    def _submit(self, vote_set, ticks):
        code = builders.submit(vote_set, *ticks)
        if vote_set.id not in self.codes:
            assert code not in self.codes.values()
            self.codes[vote_set.id] = code
            self.cast += [
                (pk, vote_set.worker_id, vote_set.id, list(ticks)) for pk in vote_set.question_ids
            ]
        assert code == self.codes[vote_set.id]

    def _shown(self):
        return {q.id: (q.excerpt, q.phrases) for q in self.campaign.questions.all()}

    def _worker(self, pick):
        return Worker.objects.get(id=self._pick(self.sets.values(), pick).worker_id)

    @staticmethod
    def _pick(things, pick):
        return list(things)[-1 - pick % len(things)]


@pytest.mark.parametrize(
    "options",
    [
        {"quota": 2, "set_size": 2},
        {"quota": 3, "set_size": 5, "quality_control": True},
        {"quota": 4, "set_size": 5, "quality_control": True, "rule": Campaign.Rule.ADAPTIVE},
    ],
    ids=["threshold", "checks", "adaptive"],
)
def test_the_data_keeps_its_rules(make_campaign, options):
    campaign = make_campaign(3, **options)
    if campaign.quality_control:
        builders.imported(campaign, knp_document(8) + knp_document(9), expert=True)
    examples = int(os.environ.get("DAREGA_TEST_STATE_EXAMPLES", 10))
    run_state_machine_as_test(
        lambda: Voting(campaign.id),
        settings=settings(
            max_examples=examples, stateful_step_count=40, suppress_health_check=list(HealthCheck)
        ),
    )
