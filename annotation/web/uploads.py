"""Only a logged-in person's request may put files on the server's disk."""

from typing import IO

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import MemoryFileUploadHandler


class GuardedUploadHandler(MemoryFileUploadHandler):
    """Django spools a form's files to find its CSRF token, before a view asks who sent them."""

    def handle_raw_input(
        self,
        input_data: IO[bytes],
        META: dict[str, str],
        content_length: int,
        boundary: str,
        encoding: str | None = None,
    ) -> None:
        if content_length > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            user = getattr(self.request, "user", None)
            if not (user and user.is_authenticated):
                raise RequestDataTooBig("A large request came from someone who is not logged in.")
        super().handle_raw_input(input_data, META, content_length, boundary, encoding)
