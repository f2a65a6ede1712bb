"""The permission check that every endpoint of a campaign goes through."""

from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotation.models import Campaign, Role
from annotation.selectors.accounts import admit


class Endpoint(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def validated(self) -> dict[str, Any]:
        """The request's body."""
        partial = self.request.method == "PATCH"
        serializer = self.get_serializer(data=self.request.data, partial=partial)
        serializer.is_valid(raise_exception=True)
        # A misspelt setting would otherwise pass in silence.
        if unknown := set(self.request.data) - set(serializer.fields):  # type: ignore[attr-defined]
            raise ValidationError({ascii(name)[1:-1]: ["No such field."] for name in unknown})
        return dict(serializer.validated_data)


class CampaignEndpoint(Endpoint):
    """Managers may do all that it offers; `readers` may only read."""

    readers: tuple[Role, ...] = ()
    campaign: Campaign
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        roles = (Role.MANAGER, *(self.readers if request.method in SAFE_METHODS else ()))
        self.campaign, self.role = admit(self.user, kwargs["campaign_id"], roles)
