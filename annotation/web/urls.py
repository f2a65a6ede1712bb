"""The addresses of all pages."""

from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path

from annotation.web.managers import (
    accounts,
    campaigns,
    crowd,
    instructions,
    jobs,
    log,
    login,
    people,
    personal_data,
    quality,
    questions,
    releases,
    results,
    reviews,
    settings,
    texts,
)
from annotation.web.training import trials

campaign_pages: list[URLPattern | URLResolver] = [
    path("", campaigns.overview, name="overview"),
    path("state/", campaigns.change_state, name="change-state"),
    path("settings/", settings.settings, name="settings"),
    path("archive/", settings.archive, name="archive"),
    path("delete/", settings.delete, name="delete-campaign"),
    path("texts/", texts.texts, name="texts"),
    path("texts/<int:upload_id>/", texts.change_upload, name="change-upload"),
    path("jobs/<int:job_id>/", jobs.job_progress, name="job"),
    path("questions/", questions.preview, name="questions"),
    path("questions/<int:question_id>/exclude/", questions.exclude, name="exclude"),
    path("instructions/", instructions.instructions, name="instructions"),
    path("instructions/questions/<int:question_id>/", instructions.teach, name="teach"),
    path("instructions/lessons/<int:lesson_id>/remove/", instructions.unteach, name="unteach"),
    path("exclusions/", questions.exclude_found, name="exclude-found"),
    path("exclusions/<int:exclusion_id>/undo/", questions.undo_exclusion, name="undo-exclusion"),
    path("results/", results.results, name="results"),
    path("results/threshold/", results.change_threshold, name="change-threshold"),
    path("marketplace/", include("annotation.web.marketplaces.urls")),
    path("quality/", quality.quality, name="quality"),
    path("review/", reviews.next_review, name="reviews"),
    path("review/<int:question_id>/", reviews.review, name="review"),
    path("workers/", crowd.worker_table, name="workers"),
    path("workers/<int:worker_id>/", crowd.change_worker, name="change-worker"),
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", releases.publish, name="publish"),
    path("releases/<int:number>/download/", releases.download, name="download"),
    path("releases/<int:number>/share/", releases.share, name="share"),
    path("releases/<int:number>/completed/", releases.completed, name="completed"),
    path("releases/<int:number>/delete/", releases.delete, name="delete-release"),
    path("personal-data/", personal_data.personal_data, name="personal-data"),
    path("models/", include("annotation.web.training.urls")),
    path("people/", people.people, name="people"),
    path("people/<int:member_id>/", people.change_member, name="change-member"),
    path("invitations/<int:invitation_id>/cancel/", people.uninvite, name="uninvite"),
    path("log/", log.log, name="log"),
]

public_release_pages = [
    path("", releases.public_release, name="public-release"),
    path("download/", releases.public_download, name="public-download"),
]

urlpatterns = [
    path("w/", include("annotation.web.workers.urls")),
    path("", campaigns.campaign_list, name="campaigns"),
    path("campaigns/new/", campaigns.new_campaign, name="new-campaign"),
    path("resolve/", trials.resolve, name="resolve"),
    path("campaigns/simulate/", trials.simulate, name="simulate"),
    path("campaigns/sample/", campaigns.new_sample, name="new-sample"),
    path("campaigns/<int:campaign_id>/", include(campaign_pages)),
    path("releases/<int:campaign_id>/<int:number>/", include(public_release_pages)),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="change-password"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("login/", login.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<slug:token>/", accounts.invitation, name="invitation"),
]
