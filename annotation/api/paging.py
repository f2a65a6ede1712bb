"""Pages that neither repeat nor skip a row while votes come in, and the filters of a list."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import BasePagination, Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

LARGEST_PAGE = 1000


class _Size(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=LARGEST_PAGE, required=False)


class Pagination(CursorPagination):
    ordering = "pk"
    page_size = 100
    page_size_query_param = "limit"

    def get_page_size(self, request: Request) -> int:
        return int(query_of(request, _Size).get("limit", self.page_size))

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        position = str(cursor.position) if cursor and cursor.position is not None else "0"
        if not position.isdecimal() or len(position) > 18:
            raise NotFound(self.invalid_cursor_message)
        return cursor

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        cursor, limit = super().get_schema_operation_parameters(view)
        limit["schema"] |= {"minimum": 1, "maximum": LARGEST_PAGE, "default": self.page_size}
        return [cursor, limit]


class Top(BasePagination):
    """The first `limit` rows of a ranking, and how many it has in all."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.count = queryset.count()
        return list(queryset[: Pagination().get_page_size(request)])

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"count": self.count, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        count = {"type": "integer", "example": 1}
        return {"type": "object", "properties": {"count": count, "results": schema}}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        _cursor, limit = Pagination().get_schema_operation_parameters(view)
        return [limit]


def query_of(request: Request, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    """The request's query parameters, validated."""
    # As a plain dict, so that an empty value is an error and not the lack of one.
    query = shape(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)
