"""Creating an account from an invitation."""

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.selectors.accounts import invitation_for
from annotation.services.accounts import accept_invitation


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitation_for(token)
    if invitation is None:
        return render(request, "accounts/invitation_gone.html", status=404)
    form: UserCreationForm[User] = UserCreationForm(
        request.POST if request.method == "POST" else None
    )
    if form.is_valid():
        user = form.save(commit=False)
        try:
            accept_invitation(invitation=invitation, user=user)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            auth.login(request, user)
            return redirect("campaigns")
    return render(request, "accounts/invitation.html", {"form": form})
