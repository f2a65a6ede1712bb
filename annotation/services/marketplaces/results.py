"""Storing a marketplace's result file, joining workers by its ids, and taking both back."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Campaign, Claim, Event, ResultFile
from annotation.models.tokens import CODE_ALPHABET, CODE_LENGTH, CODE_PREFIX, digest
from annotation.selectors.claims import (
    ERASED,
    Verdict,
    pending_joins,
    result_files,
    verdicts_of,
    workers_by_id,
)
from annotation.services.turns import in_turns
from annotation.services.voting import places
from annotation.services.voting.aliases import regroup_workers
from nlp.formats.marketplaces.results import Result, Results, read_results

CODE_PATTERN = f"{CODE_PREFIX}[{CODE_ALPHABET}]{{{CODE_LENGTH}}}"
MOST_WORKERS_OF_AN_ID = 2000
CLAIMS_AT_ONCE = 2000


class Reconciled(NamedTuple):
    file: ResultFile
    is_repeat: bool  # the same results were stored already, so nothing has changed


class _Match(NamedTuple):
    """A row, with what it refers to in the campaign."""

    row: Result
    link_id: int | None
    sets: dict[str, int]  # by their codes


def reconcile(
    *, campaign: Campaign, user: User | None, path: Path, name: str, id_column: str = ""
) -> Reconciled:
    """Store what each row claims. Nobody is joined until `join_by` is called for the file.

    A file with the same rows as an earlier one is that file. If its ids now come from another
    column, they replace the earlier ones, and whoever those had joined is parted.
    """
    results = read_results(path, name, CODE_PATTERN, id_column.strip())
    matches = _matches(campaign, results)
    rows = sorted((row.task, list(sets.values()), row.marketplace_id) for row, _, sets in matches)
    whole, without_ids = digest(json.dumps(rows)), digest(json.dumps([row[:2] for row in rows]))
    with places.locked(campaign.id):
        alike = campaign.result_files.filter(digest_without_ids=without_ids)
        erased = alike.filter(digest__startswith=ERASED, id_column=results.id_column)
        file = campaign.result_files.filter(digest=whole).first() or erased.first()
        if file and not file.partial:
            return Reconciled(file, is_repeat=True)
        if results.id_column and not file:
            # Unless a column was named, only its name shows that it is meant as a correction.
            corrected = alike if id_column else alike.filter(name=name)
            file = corrected.exclude(id_column=results.id_column).first()
        file = file or ResultFile(campaign=campaign, digest_without_ids=without_ids)
        file.name, file.digest, file.id_column = name, whole, results.id_column
        file.partial, file.joins = True, False
        file.save()
    _delete_claims(file)
    for batch in in_turns(matches, CLAIMS_AT_ONCE):
        claims = [claim for match in batch for claim in _claims(file, match)]
        # The same file may be arriving twice at once.
        Claim.objects.bulk_create(claims, ignore_conflicts=True)
    file.partial = False
    file.save(update_fields=["partial"])
    _log(file, user, Event.Action.RECONCILED, rows=len(matches))
    verdicts = verdicts_of(campaign)
    _regroup(campaign, verdicts)
    if not pending_joins(file, verdicts):  # there is nothing to ask about
        file.joins = True
        file.save(update_fields=["joins"])
    return Reconciled(file, is_repeat=False)


def join_by(*, file: ResultFile, user: User | None) -> None:
    """Trust the file's ids: workers who share one, here or in other files, become one person."""
    joins = pending_joins(file, verdicts_of(file.campaign))
    if joins and len(joins[0].worker_ids) > MOST_WORKERS_OF_AN_ID:
        message = _(
            "More than %(limit)s workers share one id, so this column hardly holds ids. "
            "Nobody was joined. Upload the file again and name the right column."
        )
        raise ValidationError(message % {"limit": f"{MOST_WORKERS_OF_AN_ID:,}"})
    if ResultFile.objects.filter(id=file.id, joins=False).update(joins=True):
        _log(file, user, Event.Action.JOINED)
    file.joins = True
    _regroup(file.campaign, verdicts_of(file.campaign))


def remove_results(*, file: ResultFile, user: User | None) -> None:
    """Forget the file. Its sets can be claimed again, and those whom it alone joined are parted."""
    ResultFile.objects.filter(id=file.id).update(partial=True)
    _regroup(file.campaign, verdicts_of(file.campaign))
    _delete_claims(file)
    _log(file, user, Event.Action.UNRECONCILED)
    file.delete()


def _matches(campaign: Campaign, results: Results) -> list[_Match]:
    """Each row's link and sets. A participant's row needs no code, as Prolific's have none."""
    finished = list(campaign.sets.exclude(code=None).values_list("code", "id", "paid_link"))
    by_code = {code: pk for code, pk, _ in finished}
    by_link = {link_id: {str(code): pk} for code, pk, link_id in finished if link_id}
    links = list(campaign.paid_links.values_list("id", "token", "participant"))
    by_number = {str(pk): pk for pk, _, _ in links} if results.from_yahoo else {}
    by_token = {token: pk for pk, token, _ in links}
    by_participant = {participant: pk for pk, _, participant in links if participant}

    def match(row: Result) -> _Match:
        if row.is_check:
            return _Match(row, None, {})
        tokens = (address.split("/")[-2] for address in row.addresses)
        shown = next((by_token[token] for token in tokens if token in by_token), None)
        own = by_participant.get(row.marketplace_id)
        sets = {code: by_code[code] for code in row.codes if code in by_code}
        if own and not sets:
            sets = by_link.get(own, {})
        return _Match(row, shown or by_number.get(row.task) or own, sets)

    return list(map(match, results.rows))


def _claims(file: ResultFile, match: _Match) -> Iterator[Claim]:
    row, link_id, sets = match
    unknown = [(row.codes[0] if row.codes else "", None)]
    for code, vote_set_id in sets.items() or unknown:
        yield Claim(
            file_id=file.id,
            line=row.line,
            task=row.task,
            marketplace_id=row.marketplace_id,
            link_id=link_id,
            is_check=row.is_check,
            code=code,
            vote_set_id=vote_set_id,
        )


def _delete_claims(file: ResultFile) -> None:
    for ids in in_turns(file.claims.values_list("id", flat=True), CLAIMS_AT_ONCE):
        Claim.objects.filter(id__in=ids).delete()


def _regroup(campaign: Campaign, verdicts: list[Verdict]) -> None:
    """Make the campaign's aliases those that its trusted files now prove."""
    trusted = result_files(campaign).filter(joins=True)
    groups = workers_by_id(verdicts, trusted).values()
    regroup_workers(campaign_id=campaign.id, groups=[ids for ids in groups if len(ids) > 1])


def _log(file: ResultFile, user: User | None, action: Event.Action, **details: int) -> None:
    file.campaign.events.create(
        user=user, action=action, details={"result_file": file.name, **details}
    )
