"""Endpoints for a campaign's own examples and practice questions, and for recorded consent."""

from typing import Any

from django.db.models import Count, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, referred_to
from annotation.models import Acceptance, Consent, Lesson
from annotation.models.instructions import EXPLANATION_LENGTH
from annotation.models.votes import pseudonym
from annotation.selectors.lessons import explained
from annotation.selectors.questions import built_questions, question_name
from annotation.services.lessons import remove_lesson, save_lesson
from annotation.services.voting.answers import Answer
from nlp.questions.records import UNSPECIFIED_TYPES


class NewLessonSerializer(serializers.Serializer[Any]):
    question = serializers.RegexField(r"^q[0-9]{1,18}$", help_text="Such as `q12`.")
    use = serializers.ChoiceField(Lesson.Use.values)
    ticks = serializers.ListField(
        child=serializers.IntegerField(min_value=0), help_text="Indices of the right options."
    )
    unspecified_type = serializers.ChoiceField(UNSPECIFIED_TYPES, required=False)
    explanation = serializers.CharField(max_length=EXPLANATION_LENGTH)


class LessonSerializer(serializers.ModelSerializer[Lesson]):
    question = serializers.SerializerMethodField(help_text="Null once its upload is removed.")
    text = serializers.SerializerMethodField()
    ticks = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = Lesson
        fields = ("id", "question", "use", "text", "ticks", "explanation")

    def get_question(self, lesson: Lesson) -> str | None:
        return question_name(lesson.question_id) if lesson.question_id else None

    def get_text(self, lesson: Lesson) -> str:
        return explained(lesson).question.excerpt


class ConsentSerializer(serializers.ModelSerializer[Consent]):
    workers = serializers.IntegerField(help_text="Who accepted this version.")

    class Meta:
        model = Consent
        fields = ("version", "text", "workers")


class AcceptanceSerializer(serializers.ModelSerializer[Acceptance]):
    worker = serializers.SerializerMethodField()
    version = serializers.IntegerField(source="consent.version")

    class Meta:
        model = Acceptance
        fields = ("worker", "version", "accepted")

    def get_worker(self, acceptance: Acceptance) -> str:
        return pseudonym(acceptance.worker_id)


class LessonEndpoint(CampaignEndpoint):
    lookup_field, lookup_url_kwarg = "id", "lesson_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return NewLessonSerializer if self.request.method == "POST" else LessonSerializer

    def get_queryset(self) -> QuerySet[Lesson]:
        return self.campaign.lessons.all()


class Lessons(LessonEndpoint, generics.ListAPIView[Any]):
    """The campaign's own examples and practice questions."""

    @extend_schema(responses={201: LessonSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Make a question an example or a practice question, or change the one that it is.

        The answer also becomes your review of the question, which gets no more votes.
        """
        given = self.validated()
        questions = built_questions(self.campaign)
        lesson = save_lesson(
            question=referred_to(questions, "question", id=int(given["question"][1:])),
            user=self.user,
            use=Lesson.Use(given["use"]),
            answer=Answer(tuple(sorted(set(given["ticks"]))), given.get("unspecified_type", "")),
            explanation=given["explanation"],
        )
        return Response(LessonSerializer(lesson).data, status=201)


class OneLesson(LessonEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """An example or a practice question. Deleting it leaves its question's review."""

    def perform_destroy(self, instance: Lesson) -> None:
        remove_lesson(lesson=instance, user=self.user)


class Consents(CampaignEndpoint, generics.ListAPIView[Any]):
    """The versions of the consent text that workers have accepted."""

    serializer_class = ConsentSerializer

    def get_queryset(self) -> QuerySet[Consent]:
        return self.campaign.consents.annotate(workers=Count("acceptances"))


class Acceptances(CampaignEndpoint, generics.ListAPIView[Any]):
    """Who accepted which version of the consent text, and when."""

    serializer_class = AcceptanceSerializer

    def get_queryset(self) -> QuerySet[Acceptance]:
        return Acceptance.objects.filter(consent__campaign=self.campaign).select_related("consent")
