"""The examples and practice questions that come with Darega. They are model-written."""

import re
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.selectors.posed import Posed
from nlp.document import Turn
from nlp.questions.records import FIXED_OPTIONS, Kind, Option

_MARK = re.compile(r"\[(?P<option>.+?)\]|(?P<blank>_)|\{(?P<predicate>.+?)\}|(?P<plain>.|\n)")
_TURN = re.compile(r"^(?P<speaker>[AB]さん)：(?P<words>.*)", re.MULTILINE)


class Explained(NamedTuple):
    """A question with its right options, and the reason for them."""

    question: Posed
    ticks: tuple[int, ...]
    explanation: str | Promise

    def is_passed_by(self, ticks: tuple[int, ...]) -> bool:
        """Whether nothing wrong is ticked. One of several right options is enough."""
        return set(ticks) <= set(self.ticks)


def _lesson(case: str, marked_text: str, answer: Kind | str, explanation: Promise) -> Explained:
    """A lesson from a text with [options], _ for the blank, and the {predicate}.

    The answer is a fixed option, or the words of a phrase.
    """
    text, blank, predicate, phrases = "", 0, (0, 0), []
    for mark in _MARK.finditer(marked_text):
        start = len(text)
        text += mark["option"] or mark["predicate"] or mark["plain"] or ""
        if mark["option"]:
            phrases.append(Option(Kind.PHRASE, start, len(text)))
        elif mark["blank"]:
            blank = start
        elif mark["predicate"]:
            predicate = start, len(text)
    options = (*phrases, *FIXED_OPTIONS)
    question = Posed(case, *predicate, text[slice(*predicate)], blank, None, text, 0, options)
    turns = [Turn(turn["speaker"], *turn.span("words")) for turn in _TURN.finditer(text)]
    names = [text[option.start : option.end] or option.kind for option in options]
    return Explained(question.in_dialogue(turns), (names.index(answer),), explanation)


_IN_THE_TEXT = _("When the answer is in the text, choose that phrase.")
_WRITER = _("The writer is talking about themselves.")
_READER = _("The reader is the one who is asked to do it.")
_SPEAKER = _("The one who says this line is talking about themselves.")
_LISTENER = _("The question is about the one who is spoken to.")
_ANYONE = _("It could be anyone: nobody in particular is meant.")
_CARRIES_ON = _("The topic of the sentence before carries on.")
_PASSIVE = _("In a passive, が marks what it is done to, not who does it.")
_OBJECT = _("Some questions ask for the object (を).")
_GOAL = _("Some questions ask to whom or where (に).")

PROSE_EXAMPLES = (
    _lesson("ガ", "[弟]は[公園]へ行った。_[夕方]まで{遊んだ}。", "弟", _IN_THE_TEXT),
    _lesson("ガ", "_新しい[靴]を{買いました}。", Kind.AUTHOR, _WRITER),
    _lesson("ガ", "_[受付]で[名前]を{書いてください}。", Kind.READER, _READER),
    _lesson("ガ", "_[米]を{蒸す}と[餅]の[材料]になる。", Kind.UNSPECIFIED, _ANYONE),
    _lesson("ヲ", "[母]が[りんご]をくれた。[私]はすぐに_{食べた}。", "りんご", _OBJECT),
    _lesson("ニ", "[先生]が[教室]に来た。[私]は_[宿題]を{渡した}。", "先生", _GOAL),
)

DIALOGUE_EXAMPLES = (
    _lesson(
        "ガ",
        "Aさん：[弟さん]は[家]にいる？\nBさん：さっき_[公園]へ{行ったよ}。",
        "弟さん",
        _IN_THE_TEXT,
    ),
    _lesson(
        "ガ",
        "Aさん：いい[靴]だね。\nBさん：きのう_[駅前]で{買ったんだ}。",
        Kind.AUTHOR,
        _SPEAKER,
    ),
    _lesson(
        "ガ",
        "Aさん：[京都]から帰ってきたよ。\nBさん：_[お寺]は{見た}？",
        Kind.READER,
        _LISTENER,
    ),
    _lesson(
        "ガ",
        "Aさん：[餅]って何からできてるの？\nBさん：_[米]を{蒸して}、つくとできるよ。",
        Kind.UNSPECIFIED,
        _ANYONE,
    ),
    _lesson("ヲ", "Aさん：[机]の[りんご]は？\nBさん：ごめん、_{食べちゃった}。", "りんご", _OBJECT),
    _lesson("ニ", "Aさん：[先生]に会えた？\nBさん：うん、_[宿題]も{渡したよ}。", "先生", _GOAL),
)

PROSE_PRACTICE = (
    _lesson(
        "ガ",
        "[姉]は[駅前]の[花屋]で働いている。_[毎朝][自転車]で{通っている}。",
        "姉",
        _CARRIES_ON,
    ),
    _lesson(
        "ガ", "[職人]が古い[時計]を直した。_来月から[博物館]に{展示される}。", "時計", _PASSIVE
    ),
    _lesson(
        "ガ",
        "[先週]、[引っ越し]をしました。_まだ[荷物]を{片づけています}。",
        Kind.AUTHOR,
        _WRITER,
    ),
    _lesson(
        "ガ", "[会場]に[駐車場]はありません。_[電車]で{お越しください}。", Kind.READER, _READER
    ),
    _lesson("ヲ", "[友人]から[小説]を借りた。[私]は[一晩]で_{読み終えた}。", "小説", _OBJECT),
    _lesson("ニ", "[庭]に[犬]がいる。[父]は毎朝_[えさ]を{やる}。", "犬", _GOAL),
)

DIALOGUE_PRACTICE = (
    _lesson(
        "ガ",
        "Aさん：[お姉さん]は[元気]？\nBさん：うん、_[駅前]の[花屋]で{働いてるよ}。",
        "お姉さん",
        _CARRIES_ON,
    ),
    _lesson(
        "ガ",
        "Aさん：[職人さん]が直した[時計]、どうなったの？\nBさん：_[博物館]に{展示される}んだって。",
        "時計",
        _PASSIVE,
    ),
    _lesson(
        "ガ",
        "Aさん：[引っ越し]はもう終わった？\nBさん：ううん、_まだ[荷物]を{片づけてる}。",
        Kind.AUTHOR,
        _SPEAKER,
    ),
    _lesson(
        "ガ",
        "Bさん：いま[会場]に着きました。\nAさん：早いですね。_[電車]で{来たんですか}？",
        Kind.READER,
        _LISTENER,
    ),
    _lesson("ヲ", "Aさん：あの[小説]、どうだった？\nBさん：[一晩]で_{読んだよ}。", "小説", _OBJECT),
    _lesson(
        "ニ", "Aさん：[庭]で[犬]が鳴いてるよ。\nBさん：まだ_[えさ]を{やってない}。", "犬", _GOAL
    ),
)
