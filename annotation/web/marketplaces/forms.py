"""The forms of the Marketplace page."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Order, Study


class LinksForm(forms.Form):
    rows = forms.IntegerField(
        label=_("Number of links"),
        min_value=1,
        required=False,
        help_text=_("Leave empty for as many as are still needed."),
    )
    # The template writes its value, which must be fresh even on a form that was refused.
    orders_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    anyway = forms.BooleanField(label=_("Make them although the checklist fails"))
    over_budget = forms.BooleanField(
        label=_("Make them even if they exceed the budget"), required=False
    )

    def __init__(self, *args: Any, ready: bool, has_budget: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if ready:
            del self.fields["anyway"]
        if not has_budget:
            del self.fields["over_budget"]


class YahooForm(LinksForm):
    template = forms.FileField(label=_("Your template from Yahoo"))
    pass_phrase = Order._meta.get_field("pass_phrase").formfield()
    field_order = ["template", "rows", "pass_phrase"]


class StudyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Study
        fields = ["id_parameter", "completion_url"]


class ResultsForm(forms.Form):
    results = forms.FileField(label=_("Result file"))
    id_column = forms.CharField(
        label=_("Column of worker ids"),
        required=False,
        max_length=200,
        help_text=_("Its name or number, if it is not found. Nobody is joined until you agree."),
    )
