"""The permission check that every endpoint of a campaign goes through."""

from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core import exceptions
from django.db.models import Model, QuerySet
from django.http import QueryDict
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotation.models import Campaign, Role
from annotation.selectors.accounts import admit

Row = TypeVar("Row", bound=Model)


class Endpoint(GenericAPIView[Any]):
    """An endpoint for any user with a token."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def validated(self) -> dict[str, Any]:
        """The request's body, validated strictly."""
        partial = self.request.method == "PATCH"
        serializer = self.get_serializer(data=self.request.data, partial=partial)
        serializer.is_valid(raise_exception=True)
        given, valid = self.request.data, dict(serializer.validated_data)
        known = serializer.fields  # type: ignore[attr-defined]
        # The framework would drop a misspelt setting in silence, and read 1 as true or as "1".
        faults = {ascii(name)[1:-1]: ["No such field."] for name in given if name not in known}
        if not isinstance(given, QueryDict):
            mistyped = (n for n in valid if n in given and not _same_type(given[n], valid[n]))
            faults |= {name: ["Wrong JSON type."] for name in mistyped}
        if faults:
            raise ValidationError(faults)
        return valid


class CampaignEndpoint(Endpoint):
    """An endpoint of one campaign. Managers and `writers` may do all; `readers` may only read."""

    readers: tuple[Role, ...] = ()
    writers: tuple[Role, ...] = ()
    campaign: Campaign
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        readers = self.readers if request.method in SAFE_METHODS else ()
        roles = (Role.MANAGER, *self.writers, *readers)
        self.campaign, self.role = admit(self.user, kwargs["campaign_id"], roles)


class DownloadEndpoint(CampaignEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Ignore the Accept header: a client may well accept only the file's type."""
        return super().perform_content_negotiation(request, force=True)


def referred_to(rows: QuerySet[Row], field: str, **lookup: int) -> Row:
    """The row that a field of the body names."""
    row = rows.filter(**lookup).first()
    if row is None:
        raise exceptions.ValidationError({field: f"This {field} does not exist, or is not ready."})
    return row


def _same_type(first: object, second: object) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return all(map(_same_type, first, second))
    if isinstance(first, dict) and isinstance(second, dict):
        return all(name in second and _same_type(first[name], second[name]) for name in first)
    return type(first) is type(second) or {type(first), type(second)} == {int, float}
