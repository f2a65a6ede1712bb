"""Endpoints for a reviewer's own answers."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import query_of
from annotation.api.questions import QuestionSerializer, SpanSerializer
from annotation.models import Review, Role
from annotation.selectors.decisions import Decided
from annotation.selectors.questions import question_name, questions_of
from annotation.selectors.reviews import FIRST_QUEUE, QUEUES
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question, undo_review
from nlp.questions.records import UNSPECIFIED_TYPES, Span


class MarkSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0, help_text="In code points of the document.")
    end = serializers.IntegerField(min_value=1, help_text="Exclusive.")


class AnswerSerializer(serializers.Serializer[Any]):
    """With no tick and nothing marked, it says that there is no such argument."""

    ticks = serializers.ListField(
        child=serializers.IntegerField(min_value=0), help_text="Indices of the question's options."
    )
    marked = MarkSerializer(required=False, allow_null=True, help_text="Words that are no option.")
    unspecified_type = serializers.ChoiceField(UNSPECIFIED_TYPES, allow_blank=True, default="")
    is_check = serializers.BooleanField(default=False, help_text="Use it to check workers.")


class ReviewSerializer(AnswerSerializer):
    """A reviewer's answer, which stands in place of the crowd's."""

    question = serializers.SerializerMethodField()
    reviewer = serializers.CharField(source="reviewer.username")
    marked = serializers.SerializerMethodField()  # type: ignore[assignment]

    def get_question(self, review: Review) -> str:
        return question_name(review.question_id)

    @extend_schema_field(SpanSerializer(allow_null=True))
    def get_marked(self, review: Review) -> dict[str, Any] | None:
        if not review.marked:
            return None
        start, end, _phrase = review.marked
        return {"start": start, "end": end, "text": review.question.text_at(start, end)}


class QueueFilter(serializers.Serializer[Any]):
    queue = serializers.ChoiceField(list(QUEUES), default=FIRST_QUEUE)
    suggestions = serializers.BooleanField(
        default=False, help_text="Fill in `suggestion`. It is null otherwise, to sway nobody."
    )


class QueuedQuestionSerializer(QuestionSerializer):
    """A question to review. As on the page, a model's answer is shown only to those who ask."""

    def to_representation(self, question: Decided) -> dict[str, Any]:
        record = super().to_representation(question)
        is_asked_for = query_of(self.context["request"], QueueFilter)["suggestions"]
        return record if is_asked_for else record | {"suggestion": None}


class ReviewEndpoint(CampaignEndpoint):
    writers = (Role.REVIEWER,)
    lookup_field = "question_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return AnswerSerializer if self.request.method == "PUT" else ReviewSerializer

    def get_queryset(self) -> QuerySet[Review]:
        reviews = Review.objects.filter(question__in=questions_of(self.campaign))
        return reviews.select_related("question", "reviewer")


class Reviews(ReviewEndpoint, generics.ListAPIView[Any]):
    """The campaign's reviews."""


class OneReview(ReviewEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """A question's review. Deleting it lets the votes decide again."""

    @extend_schema(responses=ReviewSerializer)
    def put(self, request: Request, campaign_id: int, question_id: int) -> Response:
        """Answer a question yourself. Only a manager can replace a manager's answer."""
        question = get_object_or_404(questions_of(self.campaign), id=question_id)
        given = self.validated()
        if any(tick >= len(question.options) for tick in given["ticks"]):
            raise ValidationError({"ticks": "The question has no such option."})
        review_question(
            question=question,
            user=self.user,
            answer=Answer(tuple(given["ticks"]), given["unspecified_type"]),
            is_check=given["is_check"],
            span=Span(**given["marked"]) if given.get("marked") else None,
        )
        return Response(ReviewSerializer(self.get_object()).data)

    def perform_destroy(self, instance: Review) -> None:
        undo_review(question=instance.question, user=self.user)


@extend_schema_view(get=extend_schema(parameters=[QueueFilter]))
class Queue(CampaignEndpoint, generics.ListAPIView[Any]):
    """The questions in one of the Review page's queues."""

    readers = (Role.REVIEWER,)
    serializer_class = QueuedQuestionSerializer

    def get_queryset(self) -> QuerySet[Decided]:
        queue = QUEUES[query_of(self.request, QueueFilter)["queue"]]
        return queue.questions(self.campaign).select_related("document").defer("document__knp")
