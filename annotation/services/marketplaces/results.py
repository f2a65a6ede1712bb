"""Matching a marketplace's result file with the sets that were done."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.models import User

from annotation.models import Campaign, Claim, Event, ResultFile
from annotation.models.tokens import CODE_ALPHABET, CODE_LENGTH, CODE_PREFIX, digest
from annotation.services.voting import places
from annotation.services.voting.aliases import join_workers
from nlp.formats.marketplaces.results import Result, read_results

CODE_PATTERN = f"{CODE_PREFIX}[{CODE_ALPHABET}]{{{CODE_LENGTH}}}"


class Finished(NamedTuple):
    """A set with a code, and the paid link that led to it, if one did."""

    id: int
    code: str
    link_id: int | None
    token: str | None
    participant: str | None

    def came_by(self, row: Result) -> bool:
        if self.participant:
            return row.marketplace_id == self.participant
        return bool(self.token) and (row.task == str(self.link_id) or f"/{self.token}/" in row.task)


def reconcile(
    *, campaign: Campaign, user: User | None, path: Path, name: str, id_column: str = ""
) -> ResultFile:
    """Record what each row claims, and join the workers that share a marketplace id.

    A file with the same rows as an earlier one is that file. If its ids now come from another
    column, its claims are judged afresh.
    """
    results = read_results(path, name, CODE_PATTERN, id_column.strip())
    matches = _matches(campaign, results.rows)
    rows = sorted((row.task, [s.id for s in sets], row.marketplace_id) for row, sets in matches)
    whole, without_ids = digest(json.dumps(rows)), digest(json.dumps([row[:2] for row in rows]))
    with places.locked(campaign.id):
        files = campaign.result_files
        alike = files.filter(digest_without_ids=without_ids)
        file = files.filter(digest=whole).first()
        if not file:
            misread = alike.exclude(id_column=results.id_column).first() if id_column else None
            file = misread or ResultFile(campaign=campaign, digest_without_ids=without_ids)
            file.name, file.digest, file.id_column = name, whole, results.id_column
            file.save()
            file.claims.all().delete()
            Claim.objects.bulk_create(_claims(file, matches), batch_size=places.BATCH)
            details = {"result_file": name, "rows": len(matches)}
            campaign.events.create(user=user, action=Event.Action.RECONCILED, details=details)
    for worker_ids in _unjoined(campaign):  # a transaction each, so that voting goes on
        join_workers(campaign_id=campaign.id, worker_ids=worker_ids)
    return file


def _matches(campaign: Campaign, rows: list[Result]) -> list[tuple[Result, list[Finished]]]:
    """Each row's sets: those whose code it holds, or else its participant's in the study."""
    columns = ("id", "code", "paid_link", "paid_link__token", "paid_link__participant")
    finished = campaign.sets.exclude(code=None).order_by("id").values_list(*columns)
    by_code = {done.code: done for done in map(Finished._make, finished)}
    by_participant = {done.participant: [done] for done in by_code.values() if done.participant}
    return [
        (
            row,
            [by_code[code] for code in row.codes if code in by_code]
            or by_participant.get(row.marketplace_id, []),
        )
        for row in rows
    ]


def _claims(file: ResultFile, matches: list[tuple[Result, list[Finished]]]) -> list[Claim]:
    """A row pays for one set. Of rows with one code, the row of the code's own link comes first."""
    firsts = Claim.objects.filter(file__campaign=file.campaign, kind=Claim.Kind.FIRST)
    earlier = {pk: who for pk, *who in firsts.values_list("vote_set", "task", "marketplace_id")}
    taken: set[int] = set()

    def kind_of(row: Result, done: Finished) -> Claim.Kind:
        if done.id in taken:
            return Claim.Kind.SECOND
        if done.id not in earlier:
            return Claim.Kind.FIRST
        pairs = zip(earlier[done.id], (row.task, row.marketplace_id), strict=True)
        differs = any(then and now and then != now for then, now in pairs)
        return Claim.Kind.SECOND if differs else Claim.Kind.REPEATED

    claims = []
    for row, sets in sorted(matches, key=lambda m: not any(done.came_by(m[0]) for done in m[1])):
        claim = Claim(file=file, line=row.line, task=row.task, marketplace_id=row.marketplace_id)
        if sets:
            done = min(
                sets, key=lambda s: (kind_of(row, s) == Claim.Kind.SECOND, not s.came_by(row))
            )
            claim.kind, claim.code, claim.vote_set_id = kind_of(row, done), done.code, done.id
            if claim.kind != Claim.Kind.SECOND:
                taken.add(done.id)
        else:
            claim.kind, claim.code = Claim.Kind.UNKNOWN, next(iter(row.codes), "")
        claims.append(claim)
    return claims


def _unjoined(campaign: Campaign) -> list[set[int]]:
    """The workers behind each id. A second claim may be a copied code, so it proves nothing."""
    claims = Claim.objects.filter(
        file__campaign=campaign, kind__in=[Claim.Kind.FIRST, Claim.Kind.REPEATED]
    ).exclude(marketplace_id="")
    people = defaultdict(set)
    for marketplace_id, worker_id, person_id in claims.values_list(
        "marketplace_id", "vote_set__worker", "vote_set__worker__person"
    ):
        people[marketplace_id].add(person_id or worker_id)
    return [worker_ids for worker_ids in people.values() if len(worker_ids) > 1]
