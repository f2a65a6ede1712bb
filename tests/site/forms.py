"""Sending a page's form as a browser would, with every field that it holds."""

from django.test import Client
from lxml import html


def strict_browser_of(user):
    """A client that, like a browser, must send the page's CSRF token."""
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def form_of(page, holding, **changes):
    """The address and fields of the page's first form that has a field or a text `holding`."""
    forms = html.fromstring(page.text).forms
    form = next(f for f in forms if holding in f.inputs or holding in f.text_content())
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    query = page.request.get("QUERY_STRING")
    here = page.request["PATH_INFO"] + (f"?{query}" if query else "")
    return form.action or here, fields | changes
