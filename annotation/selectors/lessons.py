"""Model-written questions with explained answers, for teaching workers."""

import re
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Question
from nlp.questions.records import Kind

_MARK = re.compile(r"\[(?P<option>.+?)\]|(?P<blank>_)|\{(?P<predicate>.+?)\}|(?P<plain>.)")


class Lesson(NamedTuple):
    case: str
    marked_text: str  # [option], _ for the blank, and {predicate}
    answer: Kind | str  # a fixed option, or a phrase's wording
    explanation: Promise

    @property
    def question(self) -> Question:
        question = Question(case=self.case, excerpt="", excerpt_start=0, phrases=[])
        for mark in _MARK.finditer(self.marked_text):
            start = len(question.excerpt)
            question.excerpt += mark["option"] or mark["predicate"] or mark["plain"] or ""
            if mark["option"]:
                question.phrases.append([start, len(question.excerpt), None])
            elif mark["blank"]:
                question.blank = start
            elif mark["predicate"]:
                question.start, question.end = start, len(question.excerpt)
                question.wording = mark["predicate"]
        return question

    @property
    def right_option(self) -> int:
        question = self.question
        names = [question.text_at(o.start, o.end) or o.kind for o in question.options]
        return names.index(self.answer)


EXAMPLES = (
    Lesson(
        "ガ",
        "[弟]は[公園]へ行った。_[夕方]まで{遊んだ}。",
        "弟",
        _("When the answer is in the text, choose that phrase."),
    ),
    Lesson(
        "ガ",
        "_新しい[靴]を{買いました}。",
        Kind.AUTHOR,
        _("The writer is talking about themselves."),
    ),
    Lesson(
        "ガ",
        "_[受付]で[名前]を{書いてください}。",
        Kind.READER,
        _("The reader is the one who is asked to do it."),
    ),
    Lesson(
        "ガ",
        "_[米]を{蒸す}と[餅]の[材料]になる。",
        Kind.UNSPECIFIED,
        _("It could be anyone: nobody in particular is meant."),
    ),
    Lesson(
        "ヲ",
        "[母]が[りんご]をくれた。[私]はすぐに_{食べた}。",
        "りんご",
        _("Some questions ask for the object (を)."),
    ),
    Lesson(
        "ニ",
        "[先生]が[教室]に来た。[私]は_[宿題]を{渡した}。",
        "先生",
        _("Some questions ask to whom or where (に)."),
    ),
)


PRACTICE = (
    Lesson(
        "ガ",
        "[姉]は[駅前]の[花屋]で働いている。_[毎朝][自転車]で{通っている}。",
        "姉",
        _("The topic of the sentence before carries on."),
    ),
    Lesson(
        "ガ",
        "[職人]が古い[時計]を直した。_来月から[博物館]に{展示される}。",
        "時計",
        _("In a passive, が marks what it is done to, not who does it."),
    ),
    Lesson(
        "ガ",
        "[先週]、[引っ越し]をしました。_まだ[荷物]を{片づけています}。",
        Kind.AUTHOR,
        _("The writer is talking about themselves."),
    ),
    Lesson(
        "ガ",
        "[会場]に[駐車場]はありません。_[電車]で{お越しください}。",
        Kind.READER,
        _("The reader is the one who is asked to do it."),
    ),
    Lesson(
        "ヲ",
        "[友人]から[小説]を借りた。[私]は[一晩]で_{読み終えた}。",
        "小説",
        _("Some questions ask for the object (を)."),
    ),
    Lesson(
        "ニ",
        "[庭]に[犬]がいる。[父]は毎朝_[えさ]を{やる}。",
        "犬",
        _("Some questions ask to whom or where (に)."),
    ),
)


def lessons_for(campaign: Campaign, lessons: tuple[Lesson, ...]) -> list[Lesson]:
    """The subject's lessons teach the fixed options, so every campaign has them."""
    return [lesson for lesson in lessons if lesson.case in ("ガ", *campaign.cases)]
