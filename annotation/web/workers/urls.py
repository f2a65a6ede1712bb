from django.urls import path

from annotation.web.workers import paid, views

urlpatterns = [
    path("set/<slug:token>/", views.answer_set, name="set"),
    path("task/<slug:token>/", paid.paid_link, name="paid-link"),
    path("task/<slug:token>/practice/", paid.practice, name="paid-practice"),
    path("study/<slug:link>/", paid.study, name="study"),
    path("<slug:link>/", views.welcome, name="welcome"),
    path("<slug:link>/practice/", views.practice, name="practice"),
]
