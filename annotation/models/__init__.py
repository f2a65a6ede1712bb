"""Tables and their constraints."""

from annotation.models.campaigns import Campaign
from annotation.models.documents import Document, Upload
from annotation.models.events import Event
from annotation.models.jobs import Job, Runner
from annotation.models.people import Invitation, Membership, Role
from annotation.models.questions import Question, Review
from annotation.models.releases import Release
from annotation.models.votes import Vote, VoteSet, Worker

__all__ = [
    "Campaign",
    "Document",
    "Event",
    "Invitation",
    "Job",
    "Membership",
    "Question",
    "Release",
    "Review",
    "Role",
    "Runner",
    "Upload",
    "Vote",
    "VoteSet",
    "Worker",
]
