"""What the OpenAPI description cannot read from the serializers."""

from typing import Any

from drf_spectacular import openapi

from annotation.api.errors import ErrorSerializer
from annotation.api.examples import add_examples

ERRORS = {
    "400": "The request is malformed.",
    "401": "The token is missing or unknown.",
    "403": "Your role does not allow this.",
    "404": "It does not exist, or you are not in its campaign.",
}
ANY_TEXT = r"^[^\x00]*$"
NOT_BLANK = r"^[\s\x1c-\x1f\x85]*[^\s\x00\x1c-\x1f\x85][^\x00]*$"
REFUSED = {"409": "It cannot be done as things stand. `detail` says why."}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            for status, meaning in (ERRORS if self.method == "GET" else ERRORS | REFUSED).items():
                content = {"application/json": {"schema": error}}
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation

    def get_tags(self) -> list[str]:
        """Group each endpoint under its module's name."""
        return [type(self.view).__module__.rpartition(".")[2]]


def tighten_requests(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Describe what a body may not hold: other fields, NUL, or mere spaces for a required text."""
    for name, schema in result["components"]["schemas"].items():
        if name.endswith("Request"):
            schema["additionalProperties"] = False
            for field in schema["properties"].values():
                is_text = field.get("type") == "string" and field.get("format") != "binary"
                if is_text and "enum" not in field:
                    field.setdefault("pattern", NOT_BLANK if field.get("minLength") else ANY_TEXT)
    add_examples(result)
    return result
