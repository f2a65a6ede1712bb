"""The forms that say how to read an upload's files, or one of them."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

UNITS = {"file": _("file"), "paragraph": _("paragraph"), "line": _("line")}

_JUDGE = _("(judge from the file)")
_COLUMNS = ("text_column", "title_column", "speaker_column", "dialogue_column")


class _Options(forms.Form):
    unit = forms.TypedChoiceField(
        label=_("In plain text, one document is a"),
        choices=[("", _JUDGE), *UNITS.items()],
        required=False,
        empty_value=None,
    )
    dialogue = forms.TypedChoiceField(
        label=_("Read as dialogue"),
        choices=[("", _JUDGE), ("True", _("Yes")), ("False", _("No"))],
        coerce=lambda choice: choice == "True",
        required=False,
        empty_value=None,
    )
    text_column = forms.CharField(
        label=_("In a table, the column with the text"), required=False, empty_value=None
    )
    header_row = forms.IntegerField(
        label=_("Row of the header"),
        help_text=_("0 if there is none."),
        required=False,
        min_value=0,
    )
    title_column = forms.CharField(
        label=_("Column with the title"),
        help_text=_("It is shown above the text, and gets no question."),
        required=False,
        empty_value=None,
    )
    speaker_column = forms.CharField(
        label=_("Column with the speaker"), required=False, empty_value=None
    )
    dialogue_column = forms.CharField(
        label=_("Column with the dialogue's id"), required=False, empty_value=None
    )
    keep_columns = forms.CharField(
        label=_("Columns to put in releases"), help_text=_("With commas between."), required=False
    )

    def options(self) -> dict[str, Any]:
        """The choices, as fields of IntakeOptions."""
        if not self.is_valid():
            raise ValidationError(list(self.errors.values()))
        return self.cleaned_data


class ReadingForm(_Options):
    """For all the files of an upload. Columns are typed, since the files may not be read yet."""

    analyser = forms.TypedChoiceField(
        label=_("Analyser for raw text"),
        choices=[("builtin", _("Built in")), ("knp", _("Juman++ and KNP, if installed"))],
        required=False,
        empty_value="builtin",
    )
    expert = forms.BooleanField(
        label=_("The tags are experts' answers"),
        required=False,
        help_text=_("For a corpus like KWDLC: the crowd's answers are compared with its tags."),
    )

    def clean_keep_columns(self) -> list[str]:
        names = re.split("[,、，]", self.cleaned_data["keep_columns"])
        return list(filter(None, map(str.strip, names)))


class FileForm(_Options):
    """For the file of one line of a report. It offers that file's own columns."""

    def __init__(self, line: dict[str, Any], data: Any = None, **arguments: Any) -> None:
        super().__init__(data, label_suffix="", **arguments)
        # A table's columns go by position, which stays the same under another header row.
        choices = [
            (str(number) if line["kind"] == "table" else label, label[:60])
            for number, label in enumerate(line["columns"], 1)
        ]
        for name in _COLUMNS:
            self.fields[name] = forms.TypedChoiceField(
                label=self.fields[name].label,
                help_text=self.fields[name].help_text,
                choices=[("", "–" if name == "title_column" else _JUDGE), *choices],
                required=False,
                empty_value=None,
            )
        self.fields["keep_columns"] = forms.MultipleChoiceField(
            label=self.fields["keep_columns"].label,
            choices=choices,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        if not choices:
            self._drop(*_COLUMNS, "keep_columns")
        if line["kind"] != "table":
            self._drop("header_row")
        if line["kind"] in ("json", "page") or (choices and not line["file"].endswith(".txt")):
            self._drop("unit")

    def _drop(self, *names: str) -> None:
        for name in names:
            del self.fields[name]
