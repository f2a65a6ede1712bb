"""The Instructions page: the guideline, consent text, examples and practice that workers get."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Lesson, Question
from annotation.models.instructions import EXPLANATION_LENGTH
from annotation.selectors import lessons
from annotation.selectors.questions import built_questions
from annotation.services.campaigns import change_settings
from annotation.services.lessons import remove_lesson, save_lesson
from annotation.services.voting.answers import Answer
from annotation.web.managers.access import UserRequest, campaign_page
from annotation.web.workers.answers import read_form
from annotation.web.workers.entrance import example_of

TEXTS = ["guideline", "consent_text"]
FIELDS = [*TEXTS, "built_in_lessons"]


class TextField(forms.CharField):
    """A text area's value with plain line feeds, so that CRLF is neither longer nor a change."""

    widget = forms.Textarea({"rows": 5})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class InstructionsForm(forms.Form):
    """Its `changed_data` is what this page changed, so a stale page undoes nobody's change."""

    def __init__(self, campaign: Campaign, posted: QueryDict | None) -> None:
        super().__init__(posted, initial=forms.model_to_dict(campaign, FIELDS))
        self.fields = forms.fields_for_model(
            Campaign,
            FIELDS,
            field_classes=dict.fromkeys(TEXTS, TextField),
            widgets=dict.fromkeys(TEXTS, TextField.widget),
        )
        for field in self.fields.values():
            field.show_hidden_initial = True


class LessonForm(forms.Form):
    use = forms.ChoiceField(label=_("Use as"), choices=Lesson.Use.choices, widget=forms.RadioSelect)
    explanation = TextField(
        label=_("explanation"),
        max_length=EXPLANATION_LENGTH,
        help_text=_("Why this is the answer. Workers read it beside the answer."),
    )


@campaign_page()
def instructions(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    posted = request.POST if request.method == "POST" else None
    form = InstructionsForm(campaign, posted)
    if form.is_valid():
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        change_settings(campaign=campaign, user=request.user, **changes)
        messages.success(request, _("The instructions are saved."))
        return redirect("instructions", campaign.id)
    own = campaign.lessons.order_by("use", "id")
    context = {
        "form": form,
        "own": [(lesson, [example_of(lessons.explained(lesson))]) for lesson in own],
        "examples": list(map(example_of, lessons.examples_of(campaign))),
        "practice": list(map(example_of, lessons.practice_of(campaign))),
        "consents": lessons.consent_versions(campaign),
    }
    return render(request, "managers/instructions.html", context)


@campaign_page()
def teach(request: UserRequest, campaign: Campaign, question_id: int) -> HttpResponseBase:
    """Make a question an example or a practice question, or change the one that it is."""
    question = get_object_or_404(built_questions(campaign), id=question_id)
    lesson = campaign.lessons.filter(question=question).first()
    posted = request.POST if request.method == "POST" else None
    (field,) = read_form([question], posted)
    initial = forms.model_to_dict(lesson) if lesson else {"use": Lesson.Use.EXAMPLE}
    form = LessonForm(posted, initial=initial, label_suffix="")
    if posted is None:
        field = field._replace(answer=_present_answer(question, lesson))
    elif form.is_valid() and not field.error:
        try:
            save_lesson(
                question=question, user=request.user, answer=field.answer, **form.cleaned_data
            )
        except ValidationError as refusal:
            field = field._replace(error=refusal.messages[0])
        else:
            messages.success(request, _("Workers will see it before they start."))
            return redirect("instructions", campaign.id)
    context = {"tab": "instructions", "question_field": field, "form": form}
    return render(request, "managers/lesson.html", context, status=200 if posted is None else 400)


@campaign_page()
@require_POST
def unteach(request: UserRequest, campaign: Campaign, lesson_id: int) -> HttpResponseBase:
    remove_lesson(lesson=get_object_or_404(campaign.lessons, id=lesson_id), user=request.user)
    message = _("It is removed. To get votes on its question again, undo the answer under Review.")
    messages.success(request, message)
    return redirect("instructions", campaign.id)


def _present_answer(question: Question, lesson: Lesson | None) -> Answer:
    review = getattr(question, "review", None)
    ticks = lesson.ticks if lesson else review.ticks if review else []
    return Answer(tuple(ticks), review.unspecified_type if review else "")
