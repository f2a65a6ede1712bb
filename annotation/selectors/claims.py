"""Judging the claims of a campaign's result files: whose each set is, and who is one person.

A set belongs to the row of the link that earned its code, in whichever file that row stands, and
otherwise to the first row that holds the code. It is due once. Nothing here is stored, so adding
or removing a file changes the verdicts by itself.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Claim, ResultFile, Vote, Worker
from annotation.models.votes import pseudonym

NAMES_SHOWN = 8
ERASED = "erased-"  # starts the meaningless token that takes an id's or a digest's place


class Row(NamedTuple):
    """A place in a result file."""

    file_id: int
    line: int


# The first row that has this marketplace id and this link.
LinksTaken = Mapping[tuple[str, int], Row]


class Status(models.TextChoices):
    """What a claim amounts to. A row with several codes has the earliest of theirs."""

    VALID = "valid", _("Valid")
    STOPPED = "stopped", _("From a stopped worker")
    CLAIMED_TWICE = "claimed_twice", _("Claimed twice")
    WRONG_LINK = "wrong_link", _("Another task's code")
    UNKNOWN = "unknown", _("Unknown code")
    CHECK = "check", _("Yahoo's check question")


class SetClaim(NamedTuple):
    """A claim that holds a real code, with what is known of the code's set."""

    id: int
    file_id: int
    line: int
    task: str
    marketplace_id: str
    link_id: int | None
    vote_set_id: int
    earned_by_link: int | None
    worker_id: int
    surplus: bool  # its link had already yielded a set

    @property
    def is_from_own_link(self) -> bool:
        return self.link_id is not None and self.link_id == self.earned_by_link

    @property
    def shows_another_link(self) -> bool:
        return None not in (self.link_id, self.earned_by_link) and not self.is_from_own_link

    def proved_at(self, links_taken: LinksTaken) -> Row | None:
        """The row by which its code is known not to be another person's, if there is one yet.

        Someone with two tasks open may paste each code into the other's box.
        """
        own = Row(self.file_id, self.line)
        if not self.shows_another_link:
            return own
        taken = links_taken.get((self.marketplace_id, self.earned_by_link or 0))
        return own if taken and taken.file_id <= self.file_id else taken

    def could_repeat(self, other: "SetClaim") -> bool:
        """Whether the two could be one row, in two downloads that have different columns."""
        pairs = (self.task, other.task), (self.marketplace_id, other.marketplace_id)
        known = (pair for pair in pairs if all(c and not c.startswith(ERASED) for c in pair))
        return all(one == two for one, two in known)


class Verdict(NamedTuple):
    claim: SetClaim
    status: Status  # VALID, CLAIMED_TWICE or WRONG_LINK
    is_due: bool = False  # of a set's valid claims, one is
    due_at: Row | None = None  # for each of them, the row that is paid for the set


class Join(NamedTuple):
    """Workers who would become one person."""

    marketplace_id: str
    worker_ids: list[int]

    @property
    def pseudonyms(self) -> str:
        """The first few of them, for a person to read."""
        more = ["…"] if len(self.worker_ids) > NAMES_SHOWN else []
        return ", ".join([*map(pseudonym, self.worker_ids[:NAMES_SHOWN]), *more])


def result_files(campaign: Campaign) -> QuerySet[ResultFile]:
    """Its files that are wholly stored."""
    return campaign.result_files.filter(partial=False)


def verdicts_of(campaign: Campaign) -> list[Verdict]:
    """A verdict on each claim that holds a code of the campaign."""
    claims = Claim.objects.filter(file__in=result_files(campaign))
    columns = (
        *("id", "file_id", "line", "task", "marketplace_id", "link_id", "vote_set_id"),
        *("vote_set__paid_link", "vote_set__worker", "vote_set__surplus"),
    )
    with_code = list(map(SetClaim._make, claims.exclude(vote_set=None).values_list(*columns)))
    with_link = claims.exclude(marketplace_id="").exclude(link=None)
    latest_first = with_link.order_by("-file_id", "-line")
    taking = latest_first.values_list("marketplace_id", "link", "file", "line")
    links_taken = {(who, link_id): Row(file_id, line) for who, link_id, file_id, line in taking}
    codes_in_row = Counter((claim.file_id, claim.line) for claim in with_code)

    def precedence(claim: SetClaim) -> tuple[int, ...]:
        codes = codes_in_row[claim.file_id, claim.line]
        return not claim.is_from_own_link, claim.file_id, claim.surplus, codes, claim.line

    # A link pays once, so claims on any of its sets are rivals.
    overused = {claim.earned_by_link for claim in with_code if claim.surplus}
    rivals = defaultdict(list)
    for claim in sorted(with_code, key=precedence):
        link = claim.earned_by_link
        rivals[("link", link) if link in overused else ("set", claim.vote_set_id)].append(claim)
    return [verdict for group in rivals.values() for verdict in _judge(group, links_taken)]


def workers_by_id(verdicts: Iterable[Verdict], files: Iterable[ResultFile]) -> dict[str, set[int]]:
    """The workers behind each marketplace id of these files. Only a valid claim proves one."""
    file_ids = {file.id for file in files}
    workers = defaultdict(set)
    for claim, status, *_due in verdicts:
        if status == Status.VALID and claim.marketplace_id and claim.file_id in file_ids:
            workers[claim.marketplace_id].add(claim.worker_id)
    return workers


def pending_joins(file: ResultFile, verdicts: Iterable[Verdict]) -> list[Join]:
    """Who would be joined if the file's ids were trusted, the largest group first."""
    if file.joins:
        return []
    joined = file.campaign.workers.exclude(person=None)
    person_of = dict(joined.values_list("id", "person"))
    trusted = [file, *result_files(file.campaign).filter(joins=True)]
    joins = [
        Join(marketplace_id, sorted(worker_ids))
        for marketplace_id, worker_ids in workers_by_id(verdicts, trusted).items()
        if len({person_of.get(pk, pk) for pk in worker_ids}) > 1
    ]
    return sorted(joins, key=lambda join: (-len(join.worker_ids), join.marketplace_id))


def votes_lost_by(join: Join) -> int:
    """How many counted votes the join would withdraw, since a person has one on a question."""
    people = Worker.objects.filter(id__in=join.worker_ids).values("person")
    workers = Worker.objects.filter(models.Q(id__in=join.worker_ids) | models.Q(person__in=people))
    votes = Vote.objects.filter(worker__in=workers, standing=Vote.Standing.COUNTED)
    return votes.count() - votes.values("question").distinct().count()


def _judge(rivals: list[SetClaim], links_taken: LinksTaken) -> Iterator[Verdict]:
    """The verdicts on one set's claims, which come in order of precedence.

    The set is due in the first file that proves a claim right, even a claim of an earlier file.
    That one's report may have been paid as it stood, so its total must not grow.
    """
    first = rivals[0]
    if len(rivals) == 1 and not first.shows_another_link:  # nearly every set
        yield Verdict(first, Status.VALID, is_due=True, due_at=Row(first.file_id, first.line))
        return
    proofs = {claim: row for claim in rivals if (row := claim.proved_at(links_taken))}
    valid = _valid_claims(list(proofs))

    def was_valid_once_proved(claim: SetClaim) -> bool:
        known = [rival for rival, row in proofs.items() if row.file_id <= proofs[claim].file_id]
        return _valid_claims(known).get(claim.file_id) is claim

    # Where a file both proves a row and repeats it, the repeat is paid.
    in_order = sorted(valid.values(), key=lambda claim: (proofs[claim].file_id, -claim.file_id))
    due = next(filter(was_valid_once_proved, in_order), None)
    for claim in rivals:
        if due and valid.get(claim.file_id) is claim:
            yield Verdict(claim, Status.VALID, is_due=claim is due, due_at=proofs[due])
        else:
            yield Verdict(claim, Status.CLAIMED_TWICE if valid else Status.WRONG_LINK)


def _valid_claims(entitled: list[SetClaim]) -> dict[int, SetClaim]:
    """Each file's valid claim on one set: the first of all, and those that repeat it."""
    valid: dict[int, SetClaim] = {}
    for claim in entitled:
        if claim.could_repeat(entitled[0]):
            valid.setdefault(claim.file_id, claim)
    return valid
