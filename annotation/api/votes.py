"""The API's list of a campaign's votes."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import query_of
from annotation.models import Vote
from annotation.models.votes import pseudonym
from annotation.selectors.questions import question_name


class VoteSerializer(serializers.ModelSerializer[Vote]):
    question = serializers.SerializerMethodField()
    worker = serializers.SerializerMethodField(help_text="A pseudonym.")
    ticks = serializers.ListField(child=serializers.IntegerField(), help_text="Option indices.")

    class Meta:
        model = Vote
        fields = (
            *("id", "question", "worker", "ticks", "unspecified_type", "other_text"),
            *("milliseconds", "standing"),
        )

    def get_question(self, vote: Vote) -> str:
        return question_name(vote.question_id)

    def get_worker(self, vote: Vote) -> str:
        return pseudonym(vote.worker_id)


class VoteFilter(serializers.Serializer[Any]):
    question = serializers.RegexField(r"^q[0-9]{1,18}$", required=False, trim_whitespace=False)
    worker = serializers.RegexField(r"^w[0-9]{1,18}$", required=False, trim_whitespace=False)
    standing = serializers.ChoiceField(Vote.Standing.values, required=False)

    def validate_question(self, name: str) -> int:
        return int(name[1:])

    validate_worker = validate_question


@extend_schema_view(get=extend_schema(parameters=[VoteFilter]))
class Votes(CampaignEndpoint, generics.ListAPIView[Any]):
    """Every vote on the campaign's questions, oldest first. Decisions use the `counted` ones."""

    serializer_class = VoteSerializer

    def get_queryset(self) -> QuerySet[Vote]:
        wanted = query_of(self.request, VoteFilter)
        # With a join, the database would sort all of the campaign's votes for every page.
        ours = Exists(self.campaign.workers.filter(id=OuterRef("worker_id")))
        return Vote.objects.filter(ours, question__hidden_end=None, **wanted)
