"""Joining by invitation, and a person's own password and API tokens."""

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Invitation
from annotation.models.people import ApiToken
from annotation.selectors.accounts import (
    api_token_for,
    invitation_for,
    role_in,
    used_invitation_for,
)
from annotation.services import accounts
from annotation.services.teams import accept_invitation
from annotation.web.managers.access import UserRequest
from annotation.web.managers.login import LoginForm
from annotation.web.managers.new_secrets import new_secret, secret_to_show
from annotation.web.tabs import home_of

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = ApiToken
        fields = ("name",)


@login_not_required
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitation_for(token)
    if invitation is None:
        return _back_in(request, token) or render(
            request, "accounts/invitation_gone.html", status=404
        )
    data = request.POST if request.method == "POST" else None
    known = request.user if isinstance(request.user, User) else None
    signup: UserCreationForm[User] = UserCreationForm(data)
    form = forms.Form(data) if known else signup
    if form.is_valid():
        user = known or signup.save(commit=False)
        try:
            accept_invitation(invitation=invitation, user=user)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            if not known:
                auth.login(request, user, PASSWORD_BACKEND)
            return _welcome(invitation, user)
    context = {"form": form, "invitation": invitation}
    return _back_in(request, token) or render(request, "accounts/invitation.html", context)


def _back_in(request: HttpRequest, token: str) -> HttpResponse | None:
    """Let in the person who has just used this invitation, after a double click or a reload."""
    invitation = used_invitation_for(token)
    if invitation is None:
        return None
    user = request.user if isinstance(request.user, User) else None
    if user is None and "username" in request.POST:
        credentials = {
            "username": request.POST["username"],
            "password": request.POST.get("password1"),
        }
        login = LoginForm(request, credentials)
        user = login.get_user() if login.is_valid() else None
    if user is None or user != invitation.used_by:
        return None
    if not request.user.is_authenticated:
        auth.login(request, user, PASSWORD_BACKEND)
    return _welcome(invitation, user)


def _welcome(invitation: Invitation, user: User) -> HttpResponse:
    campaign = invitation.campaign
    role = role_in(campaign, user) if campaign else None
    return redirect(home_of(campaign.id, role) if campaign and role else "campaigns")


@never_cache
def account(request: UserRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        secret, showing = new_secret(request)
        secret = accounts.TOKEN_PREFIX + secret
        accounts.create_api_token(user=request.user, secret=secret, **form.cleaned_data)
        return showing
    secret = accounts.TOKEN_PREFIX + secret_to_show(request)
    context = {
        "form": form,
        "secret": secret if api_token_for(secret) else None,
        "tokens": request.user.api_tokens.order_by("id"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    accounts.revoke_api_token(token=get_object_or_404(request.user.api_tokens, id=token_id))
    messages.success(request, _("The token no longer works."))
    return redirect("account")


def change_password(request: UserRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed. Other browsers are logged out."))
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})
