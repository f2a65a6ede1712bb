"""Turning every refusal into a JSON error of one shape."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import exceptions
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers, views
from rest_framework.exceptions import APIException, ParseError, ValidationError
from rest_framework.response import Response


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    invalid = serializers.DictField(required=False, help_text="Messages by field.")


class RefusedError(APIException):
    """The request is well formed, but a service will not do it as things stand."""

    status_code = 409


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer a malformed request with 400, and a service's refusal with 409."""
    invalid = None
    if isinstance(error, exceptions.ValidationError):
        invalid = getattr(error, "message_dict", {})
        invalid.pop(exceptions.NON_FIELD_ERRORS, None)
        error = RefusedError(" ".join(error.messages))
    elif isinstance(error, ValidationError):
        invalid = error.detail
        error = ParseError("The request is not valid.")
    elif isinstance(error, exceptions.SuspiciousOperation | RecursionError):
        error = ParseError(f"The request is too large. {error}")
    response = views.exception_handler(error, context)
    if response is not None and invalid:
        response.data["invalid"] = invalid
    return response


@login_not_required
@csrf_exempt
def not_found(request: HttpRequest, rest: str) -> JsonResponse:
    detail = "There is no such endpoint. Addresses end with a slash; /api/docs/ lists them."
    return JsonResponse({"detail": detail}, status=404)
