"""Work that is bought on a marketplace. Only these tables hold a marketplace's ids."""

from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.tokens import new_token
from annotation.models.votes import VoteSet


class Order(models.Model):
    """One-use links that were made together, to be posted as tasks."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="orders")
    template = models.JSONField(null=True)  # the fields of Yahoo's Template; null for a plain CSV
    size = models.PositiveIntegerField()
    price = models.PositiveIntegerField()  # the campaign's price per set at the time
    pass_phrase = models.CharField(
        _("pass phrase"),
        max_length=40,
        blank=True,
        validators=[RegexValidator(r"^\w+\Z", _("Write the pass phrase in letters and digits."))],
        help_text=_("Optional. Shown beside every code, and asked for in a Yahoo check question."),
    )
    ended = models.BooleanField(default=False)  # nobody is expected by its unused links any more
    created = models.DateTimeField(auto_now_add=True)


class Study(models.Model):
    """One link for a site like Prolific, which adds the participant's id to it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="study")
    link = models.CharField(max_length=22, unique=True, default=new_token, editable=False)
    id_parameter = models.CharField(
        _("id parameter"),
        max_length=40,
        default="PROLIFIC_PID",
        validators=[
            RegexValidator(
                r"^(?!lang\Z)[A-Za-z0-9_-]+\Z",
                _("Use ASCII letters, digits, _ and -, and a name other than “lang”."),
            )
        ],
        help_text=_("The part of the link that the site fills with the participant's id."),
    )
    completion_url = models.CharField(
        _("completion URL"),
        max_length=1000,
        validators=[
            URLValidator(
                ["http", "https"],
                message=_("Enter an address that starts with https:// or http://."),
            )
        ],
        help_text=_("Participants are sent here when they finish."),
    )


class PaidLink(models.Model):
    """A link that pays for one set: a row of an order, or a participant's place in the study."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="paid_links")
    token = models.CharField(max_length=22, unique=True, default=new_token)
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="links")
    participant = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "participant"],
                condition=Q(order=None),
                name="one_link_per_participant",
            )
        ]


class ResultFile(models.Model):
    """A marketplace's result file. Its rows are kept as claims; the file itself is not."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="result_files")
    name = models.TextField()
    digest = models.CharField(max_length=64)  # of what its rows claim, however it was saved
    digest_without_ids = models.CharField(max_length=64)
    id_column = models.TextField(blank=True)
    joins = models.BooleanField(default=False)  # workers who share one of its ids are one person
    partial = models.BooleanField(default=False)  # its claims are being written or deleted
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "digest"], name="one_result_file_once")
        ]


class Claim(models.Model):
    """A request to be paid for a set: one for each code in a result file's row, and at least one.

    It holds only what the row says. `selectors.claims` judges it among all the others, so removing
    a file needs no repair.
    """

    file = models.ForeignKey(ResultFile, models.CASCADE, related_name="claims", db_index=False)
    line = models.PositiveIntegerField()
    task = models.TextField(blank=True)
    marketplace_id = models.TextField(blank=True)
    # The link that the row's task gave out, if the row shows it.
    link = models.ForeignKey(PaidLink, models.CASCADE, null=True, related_name="claims")
    is_check = models.BooleanField(default=False)  # the row is one of Yahoo's check questions
    code = models.CharField(max_length=20, blank=True)
    vote_set = models.ForeignKey(VoteSet, models.PROTECT, null=True, related_name="claims")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["file", "line", "code"], name="one_claim_per_code")
        ]
