"""The top-level addresses: health, pages and API."""

from django.urls import include, path

from annotation.web.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("annotation.web.urls")),
    path("api/", include("annotation.api.urls")),
]
