"""The addresses of workers' pages, all under /w/."""

from django.urls import path

from annotation.web.workers import paid, sets, shared

urlpatterns = [
    path("set/<slug:token>/", sets.answer_set, name="set"),
    path("task/<slug:token>/", paid.paid_link, name="paid-link"),
    path("task/<slug:token>/practice/", paid.practice, name="paid-practice"),
    path("study/<slug:link>/", paid.study, name="study"),
    path("<slug:link>/", shared.welcome, name="welcome"),
    path("<slug:link>/practice/", shared.practice, name="practice"),
]
