"""Tables and their constraints."""

from annotation.models.campaigns import Campaign
from annotation.models.documents import Document, Upload
from annotation.models.events import Event
from annotation.models.exclusions import Exclusion
from annotation.models.instructions import Acceptance, Consent, Lesson
from annotation.models.jobs import Job, Runner
from annotation.models.marketplaces import Claim, Order, PaidLink, ResultFile, Study
from annotation.models.people import ApiToken, Invitation, Membership, Role, Submission
from annotation.models.questions import Question, Review
from annotation.models.releases import Publication, Release
from annotation.models.suggestions import Suggestion, SuggestionSet
from annotation.models.training import Corpus, Prediction, Ranking, Task, TrainedModel
from annotation.models.votes import Vote, VoteSet, Worker

__all__ = [
    "Acceptance",
    "ApiToken",
    "Campaign",
    "Claim",
    "Consent",
    "Corpus",
    "Document",
    "Event",
    "Exclusion",
    "Invitation",
    "Job",
    "Lesson",
    "Membership",
    "Order",
    "PaidLink",
    "Prediction",
    "Publication",
    "Question",
    "Ranking",
    "Release",
    "ResultFile",
    "Review",
    "Role",
    "Runner",
    "Study",
    "Submission",
    "Suggestion",
    "SuggestionSet",
    "Task",
    "TrainedModel",
    "Upload",
    "Vote",
    "VoteSet",
    "Worker",
]
