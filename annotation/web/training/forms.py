"""The forms of the Models pages."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Release, Task, TrainedModel
from annotation.models.suggestions import NAME_LENGTH
from annotation.models.training import METHODS, REGIMES
from annotation.selectors.releases import written_releases
from annotation.selectors.suggestions import sets_of
from annotation.selectors.training import finished_models, resolvers_for, usable_corpora
from annotation.services.training.predictions import LONGEST_PHRASE, LONGEST_TEXT
from annotation.services.training.trainings import CHOICES
from nlp.resolver.cards import BUILTIN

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


class _PastedText(forms.CharField):
    """A text whose line breaks count once, though a browser sends each as two characters."""

    def to_python(self, value: Any) -> str | None:
        return super().to_python(normalize_newlines(value or ""))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}  # with `maxlength`, a browser cuts what is pasted without a word


class TextForm(forms.Form):
    text = _PastedText(
        label=_("Japanese text"),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3, "lang": "ja"}),
        error_messages={
            "max_length": _(
                "This text has %(show_value)d characters, and the limit is %(limit_value)d. "
                "Try it in parts."
            )
        },
    )


class TextAndRolesForm(TextForm):
    """With a choice among the campaign's role models, if it has any."""

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if role_models := finished_models(campaign).filter(task=Task.ROLES):
            self.fields["role_model"] = _RoleModelField(
                role_models, label=_("Role model"), required=False, empty_label=_("(none)")
            )


class _RoleModelField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: TrainedModel) -> str:
        return f"{obj}: {obj.get_method_display()}, {obj.examples}, {obj.user.username}"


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


class _ObjectChoice(forms.ChoiceField):
    """A choice among things of several types, each given as its key, its label and itself."""

    def __init__(self, offered: list[tuple[str, Any, object]], **kwargs: Any) -> None:
        super().__init__(choices=[(key, label) for key, label, _thing in offered], **kwargs)
        self.things = {key: thing for key, _label, thing in offered}

    def clean(self, value: Any) -> object:
        return self.things[super().clean(value)]


class _NamedForm(forms.Form):
    name = forms.CharField(
        label=_("name"),
        max_length=NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": _("(the usual)")}),
    )


class ModelSuggestionsForm(_NamedForm):
    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields = {"model": _ObjectChoice(_resolvers(user), label=_("Model")), **self.fields}


class FileSuggestionsForm(_NamedForm):
    file = forms.FileField(label=_("File"))
    field_order = ("file", "name")


class RankingForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign, user: User) -> None:
        super().__init__(*args)
        sets = [(f"set-{s.id}", f"{_('Suggestions')}: {s}", s) for s in sets_of(campaign)]
        self.fields["model"] = _ObjectChoice([*sets, *_resolvers(user)], label=_("Model"))


class SimulationForm(forms.ModelForm):  # type: ignore[type-arg]
    corpus = forms.FileField(
        label=_("Expert corpus"),
        help_text=_("A KNP file with experts' tags, or an archive of them."),
    )
    spammers = forms.IntegerField(
        label=_("workers who do not read (%)"), min_value=0, max_value=90, initial=10
    )
    field_order = ("corpus", "rule")

    class Meta:
        model = Campaign
        fields = ("rule", "sample_size")


def _resolvers(user: User) -> list[tuple[str, Any, object]]:
    def label(model: TrainedModel) -> str:
        mark = f" ({_('Simulated workers')})" if model.simulated else ""
        return f"{model}: {model.campaign}, {model.encoder_name}{mark}"

    trained = [(str(model.id), label(model), model) for model in resolvers_for(user)]
    return [("builtin", _("The built-in resolver"), BUILTIN), *trained]


def _release_label(release: Release) -> str:
    values = {"number": release.number, "labels": f"{release.counts['accepted']:,}"}
    return _("Release %(number)s (labels: %(labels)s)") % values
