"""One question of a form, as HTML.

A template would cost more than all the rest of a set. Every text must go through `escape` here.
"""

from functools import cache
from html import escape

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation.services.voting.answers import Answer
from annotation.web.cards import Card, Choice
from nlp.questions.records import UNSPECIFIED_TYPES, Kind

OTHER_TEXT_LENGTH = 200


def fieldset(name: str, card: Card, answer: Answer, error: str) -> SafeString:
    options = "\n".join([_checkbox(name, choice, answer) for choice in card.choices])
    which, other, *type_labels = _wording(get_language())
    types = "\n".join(
        f'<label class="option"><input type="radio" name="{name}-type" value="{value}"'
        f"{' checked' * (value == answer.unspecified_type)}><span>{label}</span></label>"
        for value, label in zip(UNSPECIFIED_TYPES, type_labels, strict=True)
    )
    milliseconds = "" if answer.milliseconds is None else answer.milliseconds
    return SafeString(f"""
<fieldset class="question" id="{name}" tabindex="-1" aria-describedby="{name}-text">
<legend>{escape(card.prompt)}</legend>
<div id="{name}-text">{card.passage}</div>
<p class="error" role="alert">{escape(error)}</p>
<div class="options">
{options}
</div>
<div class="follow-up" data-for="unspecified" role="radiogroup" aria-labelledby="{name}-which">
<span id="{name}-which">{which}</span>
{types}
</div>
<label class="follow-up" data-for="other"><span>{other}</span><input type="text" \
name="{name}-other" value="{escape(answer.other_text)}" maxlength="{OTHER_TEXT_LENGTH}" \
lang="ja" autocomplete="off"></label>
<input type="hidden" name="{name}-ms" value="{milliseconds}">
</fieldset>""")


def _checkbox(name: str, choice: Choice, answer: Answer) -> str:
    number, kind, label = choice
    checked = " checked" if number in answer.ticks else ""
    language = ' lang="ja"' if kind == Kind.PHRASE else ""
    return (
        f'<label class="option {kind}-option"><input type="checkbox" name="{name}" '
        f'value="{number}" data-kind="{kind}"{checked}>'
        f"<span{language}>{escape(label)}</span></label>"
    )


@cache
def _wording(language: str) -> list[str]:
    asks = _("If unspecified, it is:"), _("If other, write it here:")
    return [escape(text) for text in (*asks, _("a person"), _("a thing"), _("a situation"))]
