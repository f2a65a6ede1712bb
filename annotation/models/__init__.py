"""Tables and their constraints."""

from annotation.models.campaigns import Campaign, Event
from annotation.models.documents import Document, Upload
from annotation.models.jobs import Job, Runner
from annotation.models.people import Invitation, Membership, Role
from annotation.models.questions import Question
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
    "Role",
    "Runner",
    "Upload",
    "Vote",
    "VoteSet",
    "Worker",
]
