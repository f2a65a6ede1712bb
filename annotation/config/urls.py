from django.urls import include, path

urlpatterns = [
    path("", include("annotation.web.urls")),
    path("api/", include("annotation.api.urls")),
]
