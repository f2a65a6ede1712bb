"""The addresses of the API's endpoints."""

from django.urls import URLPattern, URLResolver, include, path

from annotation.api import (
    campaigns,
    corpora,
    errors,
    exclusions,
    instructions,
    jobs,
    members,
    models,
    orders,
    personal_data,
    predictions,
    questions,
    reference,
    releases,
    reviews,
    suggestions,
    uploads,
    votes,
    workers,
)

model_endpoints = [
    path("", models.OneModel.as_view(), name="api-model"),
    path("cancel/", models.Cancel.as_view(), name="api-cancel"),
    path("resume/", models.Resume.as_view(), name="api-resume"),
    path("download/", models.ModelDownload.as_view(), name="api-model-download"),
    path("predictions/", predictions.Predictions.as_view(), name="api-predictions"),
]

suggestion_endpoints = [
    path("", suggestions.OneSuggestionSet.as_view(), name="api-suggestion-set"),
    path("assist/", suggestions.Assist.as_view(), name="api-assist"),
    path("download/", suggestions.SuggestionsDownload.as_view(), name="api-suggestions-download"),
]

campaign_endpoints: list[URLPattern | URLResolver] = [
    path("", campaigns.OneCampaign.as_view(), name="api-campaign"),
    path("state/", campaigns.State.as_view(), name="api-state"),
    path("archive/", campaigns.Archive.as_view(), name="api-archive"),
    path("uploads/", uploads.Uploads.as_view(), name="api-uploads"),
    path("uploads/<int:upload_id>/", uploads.OneUpload.as_view(), name="api-upload"),
    path("uploads/<int:upload_id>/read-again/", uploads.ReadAgain.as_view(), name="api-read-again"),
    path(
        "uploads/<int:upload_id>/cancel/", uploads.CancelImport.as_view(), name="api-cancel-import"
    ),
    path("jobs/", jobs.Jobs.as_view(), name="api-jobs"),
    path("jobs/<int:job_id>/", jobs.OneJob.as_view(), name="api-job"),
    path("questions/", questions.Questions.as_view(), name="api-questions"),
    path("questions/q<int:question_id>/", questions.OneQuestion.as_view(), name="api-question"),
    path("questions/q<int:question_id>/review/", reviews.OneReview.as_view(), name="api-review"),
    path(
        "questions/q<int:question_id>/excluded/", exclusions.Excluded.as_view(), name="api-excluded"
    ),
    path("reviews/", reviews.Reviews.as_view(), name="api-reviews"),
    path("review-queue/", reviews.Queue.as_view(), name="api-review-queue"),
    path("search/", exclusions.Found.as_view(), name="api-search"),
    path("search/doubtful/", exclusions.Doubtful.as_view(), name="api-doubtful"),
    path("search/predicates/", exclusions.Predicates.as_view(), name="api-predicates"),
    path("exclusions/", exclusions.Exclusions.as_view(), name="api-exclusions"),
    path("exclusions/<int:exclusion_id>/", exclusions.OneExclusion.as_view(), name="api-exclusion"),
    path("inclusions/", exclusions.Inclusions.as_view(), name="api-inclusions"),
    path("members/", members.Members.as_view(), name="api-members"),
    path("members/<int:member_id>/", members.OneMember.as_view(), name="api-member"),
    path("invitations/", members.Invitations.as_view(), name="api-invitations"),
    path(
        "invitations/<int:invitation_id>/", members.OneInvitation.as_view(), name="api-invitation"
    ),
    path("lessons/", instructions.Lessons.as_view(), name="api-lessons"),
    path("lessons/<int:lesson_id>/", instructions.OneLesson.as_view(), name="api-lesson"),
    path("consents/", instructions.Consents.as_view(), name="api-consents"),
    path("acceptances/", instructions.Acceptances.as_view(), name="api-acceptances"),
    path("votes/", votes.Votes.as_view(), name="api-votes"),
    path("workers/", workers.Workers.as_view(), name="api-workers"),
    path("workers/w<int:worker_id>/", workers.OneWorker.as_view(), name="api-worker"),
    path("workers/w<int:worker_id>/block/", workers.Block.as_view(), name="api-block"),
    path("workers/w<int:worker_id>/restore/", workers.Restore.as_view(), name="api-restore"),
    path("releases/", releases.Releases.as_view(), name="api-releases"),
    path("releases/<int:number>/", releases.OneRelease.as_view(), name="api-release"),
    path("releases/<int:number>/download/", releases.Download.as_view(), name="api-download"),
    path("releases/<int:number>/publication/", releases.Sharing.as_view(), name="api-sharing"),
    path("releases/<int:number>/completed/", releases.Completed.as_view(), name="api-completed"),
    path("releases/<int:number>/typed-text/", releases.TypedText.as_view(), name="api-typed-text"),
    path("personal-data/", personal_data.PersonalData.as_view(), name="api-personal-data"),
    path("orders/", orders.Orders.as_view(), name="api-orders"),
    path("orders/<int:order_id>/", orders.OneOrder.as_view(), name="api-order"),
    path("orders/<int:order_id>/files/<int:part>/", orders.TaskFile.as_view(), name="api-tasks"),
    path("corpora/", corpora.Corpora.as_view(), name="api-corpora"),
    path("corpora/<int:corpus_id>/", corpora.OneCorpus.as_view(), name="api-corpus"),
    path("models/", models.Models.as_view(), name="api-models"),
    path("models/<int:model_id>/", include(model_endpoints)),
    path(
        "predictions/<int:prediction_id>/",
        predictions.OnePrediction.as_view(),
        name="api-prediction",
    ),
    path("suggestions/", suggestions.SuggestionSets.as_view(), name="api-suggestion-sets"),
    path("suggestions/<int:set_id>/", include(suggestion_endpoints)),
    path("question-order/", suggestions.QuestionOrder.as_view(), name="api-question-order"),
]

urlpatterns = [
    path("campaigns/", campaigns.Campaigns.as_view(), name="api-campaigns"),
    path("campaigns/<int:campaign_id>/", include(campaign_endpoints)),
    path("schema/", reference.schema, name="api-schema"),
    path("docs/", reference.docs, name="api-docs"),
    path("<path:rest>", errors.not_found, name="api-not-found"),
]
