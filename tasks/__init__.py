"""The Celery app of the job runner."""
