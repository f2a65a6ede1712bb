import gc

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from annotation.config import startup

startup.load()
application = WSGIHandler()

# Load the pages before Gunicorn forks, and keep the collector off all that is loaded.
reverse("campaigns")
gc.freeze()
