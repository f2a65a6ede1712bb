from django.core.handlers.wsgi import WSGIHandler

from annotation.config import startup

startup.load()
application = WSGIHandler()
