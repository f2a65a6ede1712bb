"""Pages that neither repeat nor skip a row while votes come in, and the filters of a list."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

LARGEST_PAGE = 1000


class _Size(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=LARGEST_PAGE, required=False)


class Pagination(CursorPagination):
    ordering = "id"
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


def query_of(request: Request, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    # As a plain dict, so that an empty value is an error and not the lack of one.
    query = shape(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)
