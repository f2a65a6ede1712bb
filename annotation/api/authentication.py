"""Authenticating by `Authorization: Bearer TOKEN`. Cookies are ignored, so CSRF is no risk."""

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.models.people import ApiToken
from annotation.selectors.accounts import api_token_for
from annotation.services.accounts import note_use


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = api_token_for(key)
        if token is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        note_use(token=token)
        return token.user, token
