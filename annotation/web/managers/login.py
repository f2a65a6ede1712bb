"""Logging in, and what happens to a button that is pressed when the login has expired."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import LoginView, redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.csrf import csrf_failure

from annotation.web.managers.access import View, on_this_site, referring_page


class LoginForm(AuthenticationForm):
    """Reports a lock itself, so that django-axes needs no middleware on every request."""

    def get_invalid_login_error(self) -> ValidationError:
        if getattr(self.request, "axes_locked_out", False):
            return ValidationError(_("Too many wrong passwords. Try again in 15 minutes."))
        return super().get_invalid_login_error()


log_in = LoginView.as_view(
    template_name="accounts/login.html",
    form_class=LoginForm,
    extra_context={"is_local": not settings.PUBLIC_URL},  # strangers are told no paths
)


class LoginRequired(LoginRequiredMiddleware):
    """Returns the user to the page of a button, since the button's own address takes no GET."""

    def handle_no_permission(self, request: HttpRequest, view_func: View) -> HttpResponseRedirect:
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        if request.path != reverse("logout"):
            message = _("Your login had expired, so nothing was changed. Log in and try again.")
            messages.warning(request, message)
        return redirect_to_login(referring_page(request) or reverse("campaigns"))


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponseBase:
    """Answer a form whose CSRF token is out of date.

    Logging in renews the token, so this is also where the second half of a double click ends.
    """
    if (
        request.user.is_authenticated
        and request.POST.get("username") == request.user.get_username()
    ):
        following = on_this_site(request, request.POST.get("next"))
        return HttpResponseRedirect(following or reverse("campaigns"))
    return csrf_failure(request, reason)
