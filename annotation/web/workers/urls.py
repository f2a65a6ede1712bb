from django.urls import path

from annotation.web.workers import views

urlpatterns = [
    path("set/<slug:token>/", views.answer_set, name="set"),
    path("<slug:link>/", views.welcome, name="welcome"),
    path("<slug:link>/practice/", views.practice, name="practice"),
]
