"""Which questions and documents belong to a campaign. Every page, count and export starts here.

A question belongs if its upload is fully read, it is not excluded, and it is in the sample. One
that was reviewed or was in a set never leaves the sample. `services.texts.selection` stores the
outcome as `Question.asked`, so that giving out a set needs no join.
"""

from django.db.models import Q, QuerySet

from annotation.models import Campaign, Document, Question

BELONGS = Q(asked=True)
EXCLUDED = Q(excluded=True) | Q(document__excluded=True)


def questions_of(campaign: Campaign) -> QuerySet[Question]:
    """The questions that belong to the campaign."""
    return campaign.questions.filter(BELONGS)


def built_questions(campaign: Campaign) -> QuerySet[Question]:
    """All that were built from its text, also those that are excluded or outside the sample."""
    return campaign.questions.filter(document__upload__ready=True)


def documents_of(campaign: Campaign) -> QuerySet[Document]:
    """Its documents that are fully read and not excluded."""
    return Document.objects.filter(campaign=campaign, upload__ready=True, excluded=False)


def question_name(question_id: int) -> str:
    """The id that a question has in pages and exports."""
    return f"q{question_id}"
