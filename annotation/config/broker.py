"""The Celery app, as both the site and the job runner configure it."""

from celery import Celery

RUN_JOB = "darega.run_job"

app = Celery("darega")
app.config_from_object("django.conf:settings", namespace="CELERY")
