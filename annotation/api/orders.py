"""The endpoints of orders: batches of one-use links, and their task files."""

from contextlib import nullcontext
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import downloads
from annotation.api.access import CampaignEndpoint, DownloadEndpoint
from annotation.api.errors import RefusedError
from annotation.models import Order
from annotation.selectors.orders import file_names, orders_of
from annotation.services.marketplaces.files import on_disk
from annotation.services.marketplaces.orders import end_order, order_links
from nlp.problems import InputError


class NewOrderSerializer(serializers.Serializer[Any]):
    rows = serializers.IntegerField(
        required=False, help_text="New links to make. By default, as many as are still needed."
    )
    template = serializers.FileField(
        required=False, help_text="Yahoo's template. Without one, the links come as CSV."
    )
    pass_phrase = serializers.CharField(required=False, allow_blank=True)
    over_budget = serializers.BooleanField(
        default=False, help_text="Confirms an order that exceeds the budget."
    )


class OrderSerializer(serializers.ModelSerializer[Order]):
    used = serializers.IntegerField(read_only=True, help_text="Links that have earned a code.")
    files = serializers.SerializerMethodField(help_text="Its task files, numbered from 1.")

    class Meta:
        model = Order
        fields = ("id", "size", "used", "price", "pass_phrase", "ended", "created", "files")
        read_only_fields = ("size", "price", "pass_phrase")

    def get_files(self, order: Order) -> list[str]:
        return file_names(order)


class OrderEndpoint(CampaignEndpoint):
    lookup_field, lookup_url_kwarg = "id", "order_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return NewOrderSerializer if self.request.method == "POST" else OrderSerializer

    def get_queryset(self) -> QuerySet[Order]:
        return orders_of(self.campaign)


class Orders(OrderEndpoint, generics.ListAPIView[Any]):
    """The campaign's orders of one-use links."""

    parser_classes = (JSONParser, MultiPartParser)

    @extend_schema(responses={201: OrderSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Make new links. Each pays for one set, at the campaign's present price."""
        wanted = self.validated()
        file = wanted.pop("template", None)
        try:
            with on_disk(file) if file else nullcontext() as template:
                order = order_links(
                    campaign=self.campaign, user=self.user, template=template, **wanted
                )
        except InputError as error:
            raise RefusedError(str(error)) from None
        return Response(OrderSerializer(self.get_queryset().get(id=order.id)).data, status=201)


class OneOrder(OrderEndpoint, generics.RetrieveAPIView[Any]):
    """One order."""

    def patch(self, request: Request, campaign_id: int, order_id: int) -> Response:
        """Say whether the order has ended. If so, later orders make up for its unused links."""
        order = self.get_object()
        end_order(order=order, ended=self.validated().get("ended", order.ended))
        return Response(OrderSerializer(order).data)


class TaskFile(OrderEndpoint, DownloadEndpoint):
    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: int, order_id: int, part: int) -> FileResponse:
        """One of the order's task files: CSV of links, or Yahoo's template filled in."""
        return downloads.task_file(self.get_object(), part)
