"""A question's passage as HTML, with its blank, predicate and options marked.

Less the blank, the HTML's text is exactly the question's excerpt, so a selection in it can be
turned into offsets. Every text must go through `escape` here.
"""

from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString

from annotation.selectors.posed import Posed
from nlp.document import Turn
from nlp.questions.wording import PARTICLES


def passage_of(question: Posed) -> SafeString:
    """The title if the excerpt reaches it, and then the running text or the turns."""
    start, end = question.excerpt_start, question.excerpt_end
    html = ""
    if start < question.title_end:
        body_start = _past_line_breaks(question, question.title_end)
        html += f'<span class="title">{_marked(question, start, body_start)}</span>'
        start = body_start
    for turn in question.turns:
        turn_end = _past_line_breaks(question, turn.end)
        html += _turn(question, turn, start, turn_end)
        start = turn_end
    html += _marked(question, start, end)
    return SafeString(f'<p class="passage" lang="ja">{html}</p>')


def _past_line_breaks(question: Posed, offset: int) -> int:
    """Where the next line begins. Its line break stays inside a block, or it would show twice."""
    end = question.excerpt_end
    rest = question.text_at(offset, end).removeprefix("」")  # which ends a line of a script
    return end - len(rest.lstrip("\r\n"))


def _turn(question: Posed, turn: Turn, start: int, end: int) -> str:
    """One line of a conversation. The lines of the predicate's speaker stand apart.

    The text from `start` to the turn's words is its `NAME：`.
    """
    classes = "turn own" if turn.speaker == question.speaker else "turn"
    if start < turn.start:
        name = f'<span class="speaker">{escape(question.text_at(start, turn.start))}</span>'
    else:  # the excerpt begins past the name, so the style sheet adds it
        added = f"{turn.speaker}：…" if start > turn.start else f"{turn.speaker}："
        name = f'<span class="speaker" data-added="{escape(added)}"></span>'
    return f'<span class="{classes}">{name}{_marked(question, max(start, turn.start), end)}</span>'


def _marked(question: Posed, first: int, last: int) -> str:
    """The text from `first` to `last`, without the subject that a made check hides."""
    hidden = range(question.blank, question.hidden_end or question.blank)
    edges = {first, last, question.blank, hidden.stop, question.start, question.end}
    option_at: dict[int, int] = {}
    # Fixed options are empty. A compound's part comes before it, and keeps its own characters.
    for number, (_kind, start, end, _phrase) in enumerate(question.options):
        edges |= {start, end}
        option_at |= {offset: number for offset in range(start, end) if offset not in option_at}
    html = ""
    for start, end in pairwise(sorted(edge for edge in edges if first <= edge <= last)):
        if start == question.blank:
            particle = PARTICLES[question.case]
            html += f'<span class="gap">（<span class="blank">＿＿</span>）{particle}</span>'
        if start in hidden:
            continue
        text = escape(question.text_at(start, end))
        if question.start <= start < question.end:
            html += f'<strong class="predicate">{text}</strong>'
        elif start in option_at:
            html += f'<span class="phrase" data-option="{option_at[start]}">{text}</span>'
        else:
            html += text
    return html
