"""Whatever workers and managers do, and in whatever order, the data keeps its rules."""

import json
import os
import re
from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.models import Campaign, Question, Review, Vote, VoteSet, Worker
from annotation.models.votes import PLACES_PER_ADDRESS, limits_addresses
from annotation.selectors import exports, vote_exports
from annotation.services import campaigns
from annotation.services.marketplaces.orders import order_links
from annotation.services.marketplaces.paid_links import start_paid_set
from annotation.services.texts.selection import set_excluded
from annotation.services.voting import reviews, workers
from annotation.services.voting.aliases import regroup_workers
from annotation.services.voting.answers import Answer
from annotation.services.voting.practice import record_practice
from annotation.services.voting.screening import assess
from tests.site import builders
from tests.site.builders import AUTHOR, BROTHER, NONE, OTHER, SISTER, knp_document

ADDRESSES = {"a": "home", "b": "home", "c": "home", "d": "office", "e": "school", "f": ""}
KEYS = st.sampled_from(list(ADDRESSES))
LINKS = st.sampled_from([None, None, 0, 1])  # the shared link, or a one-use one
TICKS = st.sampled_from(
    [(BROTHER,), (BROTHER,), (SISTER,), (BROTHER, SISTER), (AUTHOR,), (NONE,), (OTHER,)]
)
SETTINGS = st.one_of(
    st.fixed_dictionaries({"rule": st.sampled_from(["threshold", "skill", "adaptive"])}),
    st.fixed_dictionaries({"sample_size": st.sampled_from([None, 1, 2])}),
    st.fixed_dictionaries({"shared_network": st.booleans()}),
    st.fixed_dictionaries({"quality_control": st.booleans()}),
)
PICK = st.integers(0, 99)
CONTENT = ("question_id", "worker_id", "vote_set_id", "ticks")


class Voting(RuleBasedStateMachine):
    def __init__(self, campaign_id, manager):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.campaign, self.manager = Campaign.objects.get(id=campaign_id), manager
        self.links = list(self.campaign.paid_links.order_by("id"))
        self.sets = {}  # as each worker's page last showed them
        self.codes = {}
        self.cast = []
        self.aliases = []
        self.shown = {q.id: (q.excerpt, q.options) for q in self.campaign.questions.all()}

    def teardown(self):
        transaction.set_rollback(True)
        self.atomic.__exit__(None, None, None)

    @initialize(visits=st.lists(st.tuples(KEYS, LINKS, TICKS), min_size=1, max_size=4))
    def first_workers_come(self, visits):
        for visit in visits:
            self.answer_at_once(*visit)

    @rule(key=KEYS, link=LINKS)
    def start(self, key, link):
        self._start(key, link)

    @rule(pick=PICK, ticks=TICKS)
    def submit(self, pick, ticks):
        self._submit(self._pick(self.sets.values(), pick), ticks)

    @rule(key=KEYS, link=LINKS, ticks=TICKS)
    def answer_at_once(self, key, link, ticks):
        if vote_set := self._start(key, link):
            self._submit(vote_set, ticks)

    @rule(pick=PICK)
    def expire(self, pick):
        lease = VoteSet.objects.filter(id=self._pick(self.sets, pick), expires__isnull=False)
        lease.update(expires=timezone.now() - timedelta(seconds=1))

    @rule(pick=PICK)
    def block(self, pick):
        workers.block_worker(worker=self._worker(pick), user=None)

    @rule(pick=PICK)
    def undo(self, pick):
        if barred := list(Worker.objects.filter(state__in=Worker.BARRED).order_by("id")):
            workers.restore_worker(worker=self._pick(barred, pick), user=None)

    @rule(pick=PICK)
    def block_and_undo_at_once(self, pick):
        assess(self.campaign.id)
        worker = self._worker(pick)
        in_hand = VoteSet.objects.filter(worker__in=worker.with_aliases(), expires__isnull=False)
        if worker.state != Worker.State.BLOCKED and not in_hand:
            before = self._standings()
            workers.block_worker(worker=worker, user=None)
            workers.restore_worker(worker=worker, user=None)
            assert self._standings() == before

    @rule(first=PICK, second=PICK, parts=st.booleans())
    def join_or_part(self, first, second, parts):
        if parts and self.aliases:
            self.aliases.remove(self._pick(self.aliases, first))
        else:
            self.aliases.append([self._worker(first).id, self._worker(second).id])
        regroup_workers(campaign_id=self.campaign.id, groups=self.aliases)

    @rule(pick=PICK, ticks=st.sampled_from([(BROTHER,), (SISTER,), (NONE,), None]))
    def review_or_undo(self, pick, ticks):
        question = self._question(pick)
        if ticks is None:
            reviews.undo_review(question=question, user=self.manager)
        elif question.asked:
            answer, is_check = Answer(ticks), ticks == (BROTHER,)
            reviews.review_question(
                question=question, user=self.manager, answer=answer, is_check=is_check
            )

    @rule(pick=PICK, whole_document=st.booleans())
    def exclude_or_include(self, pick, whole_document):
        question = self._question(pick)
        target = question.document if whole_document else question
        set_excluded(target=target, excluded=not target.excluded)

    @rule(changes=SETTINGS)
    def change_settings(self, changes):
        campaigns.change_settings(campaign=self.campaign, user=None, **changes)

    @precondition(lambda self: self.campaign.questions.filter(asked=True).exists())
    @rule()
    def close_or_reopen(self):
        state = Campaign.State.CLOSED if self.campaign.state == "open" else Campaign.State.OPEN
        campaigns.set_state(campaign=self.campaign, user=None, state=state)

    @rule()
    def screen_and_refit(self):
        assess(self.campaign.id)

    @invariant()
    def rules_hold(self):
        self.campaign.refresh_from_db()
        votes = list(Vote.objects.select_related("worker", "vote_set").order_by("id"))
        sets = list(VoteSet.objects.select_related("worker"))
        assert [tuple(getattr(vote, name) for name in CONTENT) for vote in votes] == self.cast
        assert {s.id: s.code for s in sets if s.code} == self.codes
        paid = [s.paid_link_id for s in sets if s.paid_link_id and s.code and not s.surplus]
        assert len(paid) == len(set(paid))

        leases = [vote_set for vote_set in sets if vote_set.expires]
        assert self.campaign.state == "open" or not leases
        assert not any(lease.worker.is_barred or lease.code for lease in leases)
        held = Counter(pk for lease in leases for pk in lease.held_ids)

        by_question = defaultdict(list)
        for vote in votes:
            is_check = vote.vote_set.check_id == vote.question_id
            assert is_check == (vote.standing == Vote.Standing.CHECK)
            if not is_check:
                by_question[vote.question_id].append(vote)
        for question in self.campaign.questions.select_related("review"):
            assert (question.excerpt, question.options) == self.shown[question.id]
            assert question.held == held[question.id]
            self._check_places(question, by_question[question.id])

    def _check_places(self, question, votes):
        counted = [vote for vote in votes if vote.standing == Vote.Standing.COUNTED]
        spares = [vote for vote in votes if vote.standing == Vote.Standing.SPARE]
        assert question.counted == len(counted)
        assert question.counted + question.held <= question.quota <= self.campaign.quota
        is_reviewed = hasattr(question, "review")
        if is_reviewed:
            assert not question.free
        elif question.asked and self.campaign.rule == Campaign.Rule.THRESHOLD:
            assert question.quota == self.campaign.quota
        tally = Counter(tick for vote in counted for tick in vote.ticks)
        assert +Counter(dict(enumerate(question.tally))) == tally

        limited = [vote for vote in counted if vote.address and limits_addresses(self.campaign)]
        places = Counter(vote.address for vote in limited)
        assert max(places.values(), default=0) <= PLACES_PER_ADDRESS
        assert not question.free or all(places[v.address] == PLACES_PER_ADDRESS for v in spares)
        for option, strength in question.strengths:
            voters = {v.address if v in limited else v.id for v in counted if option in v.ticks}
            assert len(voters) > 1 or strength <= 1

        def person(vote):
            return vote.worker.person_id or vote.worker_id

        welcome = {person(v) for v in votes if not v.worker.is_barred and not v.vote_set.surplus}
        assert sorted(map(person, counted + spares)) == sorted(welcome)

    @rule()
    def export(self):
        listed = {json.loads(line)["id"] for line in exports.question_lines(self.campaign)}
        votes = "".join(vote_exports.vote_lines(self.campaign, standings=[Vote.Standing.COUNTED]))
        assert set(re.findall(r"^q\d+", votes, re.MULTILINE)) <= listed
        kept = Review.objects.filter(question__excluded=False, question__document__excluded=False)
        assert {f"q{review.question_id}" for review in kept} <= listed

    def _start(self, key, link):
        record_practice(campaign=self.campaign, worker_key=key, score=4)
        if link is None:
            outcome = builders.start(self.campaign, key, ADDRESSES[key])
        else:
            outcome = start_paid_set(link=self.links[link], worker_key=key, address=ADDRESSES[key])
        if not isinstance(outcome, VoteSet):
            return None
        if outcome.id not in self.sets:
            assert self.campaign.state == "open"
            assert not Worker.objects.get(id=outcome.worker_id).is_barred
            assert 0 < len(set(outcome.question_ids)) == len(outcome.question_ids)
            assert len(outcome.question_ids) <= self.campaign.set_size
            self.sets[outcome.id] = outcome
        return outcome

    def _submit(self, vote_set, ticks):
        code = builders.submit(vote_set, *ticks)
        if vote_set.id not in self.codes:
            assert code not in self.codes.values()
            self.codes[vote_set.id] = code
            self.cast += [
                (pk, vote_set.worker_id, vote_set.id, list(ticks)) for pk in vote_set.question_ids
            ]
        assert code == self.codes[vote_set.id]

    def _standings(self):
        return (
            list(Vote.objects.order_by("id").values_list("standing")),
            list(Worker.objects.order_by("id").values_list("state")),
            list(Question.objects.order_by("id").values_list("quota", "strengths", "winner")),
        )

    def _worker(self, pick):
        return Worker.objects.get(id=self._pick(self.sets.values(), pick).worker_id)

    def _question(self, pick):
        return Question.objects.get(id=self._pick(self.shown, pick))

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
def test_the_data_keeps_its_rules(make_campaign, manager, options):
    campaign = make_campaign(3, **options)
    if campaign.quality_control:
        builders.imported(campaign, knp_document(8) + knp_document(9), expert=True)
    order_links(campaign=campaign, rows=2)
    examples = int(os.environ.get("DAREGA_TEST_STATE_EXAMPLES", 6))
    run_state_machine_as_test(
        lambda: Voting(campaign.id, manager),
        settings=settings(
            max_examples=examples, stateful_step_count=40, suppress_health_check=list(HealthCheck)
        ),
    )
