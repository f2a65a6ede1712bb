"""The Celery app, as both the site and the job runner configure it."""

from queue import Empty

from celery import Celery
from kombu.transport import filesystem

RUN_JOB = "darega.run_job"

app = Celery("darega")
app.config_from_object("django.conf:settings", namespace="CELERY")


class FileChannel(filesystem.Channel):  # type: ignore[misc]
    def _get(self, queue: str) -> object:
        """A message may be taken before it is written. Its job is then found by a patrol."""
        try:
            return super()._get(queue)
        except ValueError:
            raise Empty from None


class FileTransport(filesystem.Transport):  # type: ignore[misc]
    Channel = FileChannel
