"""The record of questions that were excluded in one step."""

from django.db import models

from annotation.models.campaigns import Campaign


class Exclusion(models.Model):
    """What a search found and excluded, kept so that exactly that step can be undone."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="exclusions")
    search = models.JSONField()  # the criteria that were given, as fields of `Search`
    question_ids = models.JSONField()  # not those that were excluded already
    size = models.PositiveIntegerField()  # how many they are
    created = models.DateTimeField(auto_now_add=True)
