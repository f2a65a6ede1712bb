"""The addresses of a campaign's Models pages."""

from django.urls import path

from annotation.models import Task
from annotation.web.training import suggestions, views

urlpatterns = [
    path("", views.model_list, {"task": Task.ARGUMENTS}, name="models"),
    path("roles/", views.model_list, {"task": Task.ROLES}, name="role-models"),
    path("order/", suggestions.question_order, name="question-order"),
    path("suggestions/", suggestions.suggestion_list, name="suggestions"),
    path("suggestions/<int:set_id>/assist/", suggestions.assist, name="assist"),
    path("suggestions/<int:set_id>/remove/", suggestions.remove, name="remove-suggestions"),
    path("suggestions/<int:set_id>/download/", suggestions.download, name="download-suggestions"),
    path("corpora/", views.upload_corpus, name="upload-corpus"),
    path("corpora/<int:corpus_id>/remove/", views.remove_corpus, name="remove-corpus"),
    path("<int:model_id>/", views.one_model, name="model"),
    path("<int:model_id>/change/", views.change_model, name="change-model"),
    path("<int:model_id>/download/", views.download, name="download-model"),
]
