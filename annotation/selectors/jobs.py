"""How a job is doing."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from annotation.models import Job, Runner
from annotation.models.jobs import SILENCE
from nlp.problems import Problem


def lacks_runner(job: Job) -> bool:
    """Whether nothing is alive that would do this job."""
    lately = timezone.now() - SILENCE
    if job.finished or (job.heartbeat and job.heartbeat > lately):
        return False
    return not has_runner(job.queue)


def has_runner(queue: Job.Queue) -> bool:
    return live_runners(queue).exists()


def live_runners(queue: Job.Queue) -> QuerySet[Runner]:
    return Runner.objects.filter(queue=queue, heartbeat__gt=timezone.now() - SILENCE)


def worded(fields: dict[str, Any]) -> str:
    """A stored Problem, in the reader's language."""
    problem = Problem(**fields)
    return str(problem._replace(template=gettext(problem.template)))
