from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Release, Task, TrainedModel
from annotation.models.training import METHODS, REGIMES
from annotation.selectors.releases import written_releases
from annotation.selectors.training import resolvers_for, usable_corpora
from annotation.services.training.predictions import LONGEST_PHRASE, LONGEST_TEXT
from annotation.services.training.trainings import CHOICES

ADVANCED = ("epochs", "learning_rate", "threshold", "soft_targets", "coreference", "source")


class TrainingForm(forms.ModelForm):  # type: ignore[type-arg]
    encoder = forms.ChoiceField(
        label=_("encoder"), choices=lambda: [(name, name) for name in settings.ENCODERS]
    )
    regime = forms.ChoiceField(
        label=_("regime"), choices={"": _("(the usual for this data)"), **REGIMES}, required=False
    )
    method = forms.ChoiceField(label=_("method"), choices=METHODS)

    class Meta:
        model = TrainedModel
        fields = (*CHOICES[Task.ARGUMENTS], *CHOICES[Task.ROLES])

    def __init__(self, *args: Any, campaign: Campaign, task: Task) -> None:
        super().__init__(*args)
        self.fields = {name: self.fields[name] for name in CHOICES[task]}
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField):
                field.empty_label = _("(none)")
                field.queryset = usable_corpora(campaign, task)
                if name == "release":
                    field.queryset = written_releases(campaign).order_by("-number")
                    field.label_from_instance = _release_label  # type: ignore[assignment,method-assign]
                if name in ("release", "expert"):
                    self.initial[name] = field.queryset.first()
        for name in ("epochs", "learning_rate"):
            self.fields[name].widget.attrs["placeholder"] = _("(the usual)")

    def basic(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ADVANCED]

    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in ADVANCED]


class TextForm(forms.Form):
    text = forms.CharField(
        label=_("Japanese text"),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3, "lang": "ja"}),
    )


class ExampleForm(forms.Form):
    argument = forms.CharField(
        label=_("Argument"),
        max_length=LONGEST_PHRASE,
        widget=forms.TextInput({"placeholder": "本を", "lang": "ja"}),
    )
    predicate = forms.CharField(
        label=_("Predicate"),
        max_length=LONGEST_PHRASE,
        widget=forms.TextInput({"placeholder": "買った", "lang": "ja"}),
    )


class _ResolverField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: TrainedModel) -> str:
        mark = f" ({_('Simulated workers')})" if obj.simulated else ""
        return f"{obj}: {obj.campaign}, {obj.encoder_name}{mark}"


class RankingForm(forms.Form):
    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.resolvers = resolvers_for(user)
        self.fields["model"] = _ResolverField(self.resolvers, label=_("Model"), empty_label=None)


def _release_label(release: Release) -> str:
    values = {"number": release.number, "labels": f"{release.counts['accepted']:,}"}
    return _("Release %(number)s (labels: %(labels)s)") % values
