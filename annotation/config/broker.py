"""The Celery app, as both the site and the job runner configure it."""

from queue import Empty

from celery import Celery
from kombu.transport import filesystem

RUN_JOB = "darega.run_job"

app = Celery("darega")
app.config_from_object("django.conf:settings", namespace="CELERY")


class FileChannel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> object:
        """Take a message, passing over a half-written one, whose job a patrol will find."""
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except ValueError:
            raise Empty from None


class FileTransport(filesystem.Transport):
    Channel = FileChannel
