"""Only a logged-in person's request may put files on the server's disk."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import MemoryFileUploadHandler


class GuardedUploadHandler(MemoryFileUploadHandler):
    """Django spools a form's files to find its CSRF token, before a view asks who sent them."""

    def handle_raw_input(
        self, input_data: Any, meta: Any, content_length: int, *others: Any, **named: Any
    ) -> None:
        if content_length > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            user = getattr(self.request, "user", None)
            if not (user and user.is_authenticated):
                raise RequestDataTooBig("A large request came from someone who is not logged in.")
        super().handle_raw_input(input_data, meta, content_length, *others, **named)
