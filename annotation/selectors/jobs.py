"""How a job is doing."""

from django.utils import timezone

from annotation.models import Job, Runner
from annotation.models.jobs import SILENCE


def lacks_runner(job: Job) -> bool:
    """Whether nothing is alive that would do this job."""
    lately = timezone.now() - SILENCE
    if job.finished or (job.heartbeat and job.heartbeat > lately):
        return False
    return not Runner.objects.filter(heartbeat__gt=lately).exists()
