"""The search form of the Questions and Results pages."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.selectors.search import LONGEST_WORDS, Search

NAMES = {
    "words": _("Words"),
    "at_predicate": _("Only at the predicate"),
    "predicate": _("Predicate"),
    "min_doubt": _("Doubt of at least"),
    "in_sample": _("Only the sample"),
    "excluded": _("Excluded only"),
}


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_WORDS)
    at_predicate = forms.BooleanField(required=False)
    predicate = forms.CharField(required=False, strip=False)
    min_doubt = forms.FloatField(required=False, min_value=0, max_value=1)
    in_sample = forms.BooleanField(required=False)
    excluded = forms.BooleanField(required=False)


def search_in(query: QueryDict) -> Search:
    """The search that an address asks for. A criterion that cannot be read is a ValidationError."""
    form = SearchForm(query)
    if not form.is_valid():
        raise forms.ValidationError(list(form.errors.values()))
    given = {name: value for name, value in form.cleaned_data.items() if value}
    return Search(words=given.pop("q", ""), **given)
