import gc
from importlib import import_module

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from annotation.config import startup

startup.load()
application = WSGIHandler()

# Load the pages before Gunicorn forks, and keep the collector off all that is loaded.
reverse("campaigns")
import_module("nltk.metrics")  # or the first Quality page takes a second
gc.freeze()
