"""What each row of a result file is owed."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Coalesce

from annotation.models import Claim, ResultFile, Worker
from annotation.models.votes import pseudonym
from annotation.selectors.claims import Join, Status, Verdict, pending_joins, verdicts_of
from nlp.formats.tables.csv_export import csv_chunks

_RANK = {status: rank for rank, status in enumerate(Status)}


class Payout(NamedTuple):
    """One row of the report. Its fields are the CSV's columns."""

    line: int
    task: str
    marketplace_id: str
    code: str
    status: Status
    amount_due: int
    worker: str
    answers: int | None
    in_earlier_file: bool = False
    in_later_file: bool = False  # it is due there, since that file proved it right
    other_codes: tuple[tuple[str, Status], ...] = ()


class Report(NamedTuple):
    payouts: list[Payout]
    counts: dict[Status, int]  # rows
    due: int
    due_to_stopped: int
    repeated: int  # rows that were in an earlier file
    joined: int  # people in it who are several workers
    pending_joins: list[Join]


def report_on(file: ResultFile) -> Report:
    """Judge the file's rows. A set is due even if its worker was stopped: the work was done."""
    verdicts = verdicts_of(file.campaign)
    by_code = sorted(_code_payouts(file, verdicts), key=lambda payout: payout.line)
    payouts = [_row_payout(list(codes)) for _, codes in groupby(by_code, lambda p: p.line)]
    counts = Counter(payout.status for payout in payouts)
    people = file.claims.exclude(vote_set__worker__person=None).values("vote_set__worker__person")
    return Report(
        payouts=payouts,
        counts={status: counts[status] for status in Status},
        due=sum(payout.amount_due for payout in payouts),
        due_to_stopped=sum(p.amount_due for p in by_code if p.status == Status.STOPPED),
        repeated=sum(payout.in_earlier_file for payout in payouts),
        joined=people.distinct().count(),
        pending_joins=pending_joins(file, verdicts),
    )


def payout_csv(report: Report) -> Iterator[str]:
    rows = (
        (*cells, "|".join(f"{code}:{status}" for code, status in other_codes))
        for *cells, other_codes in report.payouts
    )
    return csv_chunks(Payout._fields, rows)


def _code_payouts(file: ResultFile, verdicts: list[Verdict]) -> Iterator[Payout]:
    """What each of the file's claims is owed, and each earlier one that a row of it proves."""
    verdict_on = {verdict.claim.id: verdict for verdict in verdicts}
    proved_in_line = {
        claim.id: due_at.line
        for claim, _, is_due, due_at in verdicts
        if is_due and due_at and due_at.file_id == file.id != claim.file_id
    }
    wanted = Claim.objects.filter(Q(file=file) | Q(id__in=proved_in_line))
    claims = wanted.order_by("-file_id", "line", "id").values_list(
        *("id", "is_check", "vote_set__price", "vote_set__question_ids", "vote_set__worker__state"),
        Coalesce("vote_set__worker__person_id", "vote_set__worker_id"),
        *("line", "task", "marketplace_id", "code"),
    )
    for pk, is_check, price, question_ids, state, person_id, line, task, who, code in claims:
        if pk not in verdict_on:
            status = Status.CHECK if is_check else Status.UNKNOWN
            yield Payout(line, task, who, code, status, 0, "", None)
            continue
        _, status, is_due, due_at = verdict_on[pk]
        is_valid = status == Status.VALID
        due_in = due_at.file_id if due_at else file.id
        yield Payout(
            line=proved_in_line.get(pk, line),
            task=task,
            marketplace_id=who,
            code=code,
            status=Status.STOPPED if is_valid and state in Worker.BARRED else status,
            amount_due=price if is_due and due_in == file.id else 0,
            worker=pseudonym(person_id),
            answers=len(question_ids),
            in_earlier_file=due_in < file.id,
            in_later_file=due_in > file.id,
        )


def _row_payout(codes: list[Payout]) -> Payout:
    """A row goes by its best code, and is owed what all of its codes are."""
    best, *others = sorted(codes, key=lambda code: (not code.amount_due, _RANK[code.status]))
    if not others:
        return best
    return best._replace(
        task=codes[0].task,  # the best code may be an earlier file's
        amount_due=sum(code.amount_due for code in codes),
        answers=(best.answers or 0) + sum(code.answers or 0 for code in others if code.amount_due),
        other_codes=tuple((code.code, code.status) for code in others),
    )
