"""The OpenAPI description and the page that browses it. They hold no data, so are public."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularJSONAPIView

schema = translation.override("en")(SpectacularJSONAPIView.as_view())


@login_not_required
@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api.html")
