"""Tell nouns from what only looks like one.

The dictionary has a kana spelling of nearly every noun, so it makes nouns of endings, sounds and
pieces of words that it does not know. Those have neither a noun's shape nor its surroundings.
"""

import re

from nlp.document import FUNCTION_WORDS, Document, Morpheme
from nlp.questions.compounds import LIGHT_CLASSES, PROPER_NOUNS, Compound, includes_no, is_hiragana
from nlp.questions.participants import is_participant
from nlp.questions.predicates import is_auxiliary

# Conversation is full of these, and never makes them the subject of another predicate.
_EMPTY_IN_SPEECH = {"度", "あと", "とこ", "感じ", "前"}
_NAMES_NOTHING = re.compile(
    "よう|ほど|くらい|ぐらい|ため|為|際|頃|とおり|通り|まま|もん|わけ|訳|はず|せい|つもり|ほう"
    "|こと自体|お?気|[様否内故由初共派系歴率側型類]|同[様じ]"  # these need words before them
    "|なんか?|マシ|せっかく|中々|尚更?|何卒|マジ|本当|ホント|ダメ|あまり|一番|勿体|[な無]し|ナシ"
    "|あら+|り(?:さん|屋)|お(?:疲れ|陰)様|(?:日本|現地)時間|(?:UTC|GMT|JST).*"
    "|(?:実は|何か|もう|ずっと|やはり|うち)[一-鿿].*"  # an adverb and a noun
    "|[ぁ-ゟー〜～a-zａ-ｚ]|[ぁぃぅぇぉっゃゅょんー].*|(?P<sound>[ぁ-ヿ]{2,3})(?P=sound)"
)
_ENDING = re.compile(
    "(?:[ぁ-ゟ][ぁぃぅぇぉっー〜～]+|ので|との(?:こと|事)|ない|いいん?|ません|ちゃうし|[しせり]たい"
    r"|[きて]ちゃ|[っし]たり|[一-鿿ぇ]な|さんご)\Z"
)
# What follows a word that is no noun after all.
_AFTER_NO_NOUN = re.compile(
    "(?![はもをや。])(?:"  # the commonest cases first
    "的|(?<=[さり])そう|っと|(?<=ッ)[とて]|ん[なだ]"  # 基本的, 良さそう, ツルっと, 色んな
    "|(?<=もの)(?:ね|の[、，])|(?<=[でま]すし)[ね、。]|(?<=敵)わ|(?<=完)食|(?<=役)に[立た]"
    "|(?:(?<=お決まり)|(?<=ご存[じ知])|(?<=お[持済あ][ちみり]))で"
    "|(?<=[ァ-ヿ])な[ァ-ヿ一-鿿Ａ-ｚ]|(?<=カッコ)[いよ良悪]|(?<=[寒暑])が[りるっ]"  # アウトな部分
    r"|(?<=[(（].)[)）]|(?<=[ぁ-ゟ])[ぁ-ゟ]』|(?<=\d)[、，,]\d(?!\d)"  # (火), 『あす・か』, 2、3本
    r"|(?<=[\[［]\d)[\]］]|(?<=[\[［]\d\d)[\]］]|(?<=[\[［]\d\d\d)[\]］])"  # a citation
)
_AFTER_HONORIFIC_VERB = re.compile("にな[らりるれっ]|いただ|頂|くださ|下さ|でしょう")  # ご覧になる
_AFTER_PURPOSE = re.compile("に[はも]?(?:[行来]|出か|い[かきくこっ]|き[てたま]|くい)")  # 見に行く
_DATE = re.compile(
    r"(?:[\d年月日時分秒:：/()（）火水木金土曜 　]|午[前後]|平成|令和|更新|配信|投稿)+"
)
_LONGEST_DATE = 40
_PLAIN_SHAPE = re.compile(r"(?!必要|[事物方所時度前]\Z)[^\dぁ-ゟ][^ぁ-ゟ]*+")
_PLAIN_CLASSES = {"普通名詞", "サ変名詞", "名詞性名詞接尾辞", *PROPER_NOUNS}
_PLAIN_PARTICLES = {*"がはもをのにとでやへ、。」", "から", "です", "など"}
_OF_SUBJECTS = {"が", "は", "も"}
_OF_ARGUMENTS = {*_OF_SUBJECTS, "を"}
_USUALLY_KANA = {"みんな", "わたし", "あなた", "ぼく", "うち", "やつ", "だれ", "の", "ん"}


def is_beyond_doubt(document: Document, compound: Compound, wording: str) -> bool:
    """Whether it is a word in kanji or katakana before a particle, as most nouns are."""
    words, _, _, after = compound
    return bool(
        after
        and after.surface in _PLAIN_PARTICLES
        and words[-1].subpos in _PLAIN_CLASSES
        and words[0].pos != "接尾辞"
        and _PLAIN_SHAPE.fullmatch(wording)
        and not _NAMES_NOTHING.fullmatch(wording)
        and not _AFTER_NO_NOUN.match(document.text, after.start)
    )


def is_fragment(document: Document, compound: Compound, wording: str) -> bool:
    """Whether it is a connective, an ending, part of a word, a citation or a dateline."""
    text, first, head = document.text, compound.words[0], compound.words[-1]
    return bool(
        first.pos == "接尾辞"
        or _NAMES_NOTHING.fullmatch(wording)
        or _ENDING.search(wording[-5:])
        or _AFTER_NO_NOUN.match(text, head.end)
        or any(map(_is_one_kana, compound.words))
        or _is_predicate(document, compound)
        or _is_cut_short(document, compound)
        or (document.turns and wording in _EMPTY_IN_SPEECH)
        or (_DATE.fullmatch(wording) and _is_dateline(document, first.start, head.end))
    )


def is_stray_kana(compound: Compound) -> bool:
    """Whether it has hiragana that the dictionary may well have cut out of other words."""
    before, after = compound.before, compound.after
    first, head = compound.words[0], compound.words[-1]
    if before and is_hiragana(before.surface[-1]) and before.pos != "助詞":
        modifies = before.conjugation_form.endswith(("基本形", "連体形")) or "連体" in before.subpos
        is_inside = is_hiragana(first.surface[0]) and not (modifies and len(first.surface) > 2)
        if _is_one_kana(before) or (is_inside and _is_unusual_kana(first)):  # 付き合って・たこ・と
            return True
    if not (is_hiragana(head.surface[-1]) and _is_unusual_kana(head)):
        return False
    if len(head.surface) < 3 and is_hiragana(head.surface[0]):
        return _particle(compound) not in (*_OF_ARGUMENTS, "の", "に", "や")
    return after is not None and after.pos not in ("助詞", "判定詞", "特殊")


def is_doubtful(document: Document, compound: Compound) -> bool:
    """Whether it is as likely to be an adverb, a clause or half a word as to name something."""
    head, particle = compound.words[-1], _particle(compound)
    if _runs_on(compound) or (
        document.turns and (head.subpos in LIGHT_CLASSES or head.surface == "やつ")
    ):
        return True
    if head.pos in ("動詞", "形容詞", "副詞"):
        is_made_noun = particle == "の" or (head.pos == "動詞" and particle != "に")  # 商品選びで
        is_compound = len(compound.words) > 1 and is_made_noun
        return includes_no(head) or not (is_compound or particle in _OF_ARGUMENTS)
    if head.subpos in ("形式名詞", "副詞的名詞", "時相名詞", "数詞"):
        return particle not in _OF_SUBJECTS or head.surface in ("の", "ほう")
    is_kana = head.pos == "名詞" and is_hiragana(head.surface[0]) and is_hiragana(head.surface[-1])
    return is_kana and (len(head.surface) < 3 or particle not in (*_OF_ARGUMENTS, "の"))


def _particle(compound: Compound) -> str:
    return compound.after.surface if compound.after else ""


def _is_predicate(document: Document, compound: Compound) -> bool:
    """Whether its surroundings make it a verb, an adjective or part of an auxiliary."""
    text, head, after = document.text, compound.words[-1], compound.after
    if after and after.conjugation_form != "*" and (after.pos == "接尾辞" or after.lemma == "ぬ"):
        return True  # 子供っぽい
    if compound.words[0].surface[0] in "おご" and _AFTER_HONORIFIC_VERB.match(text, head.end):
        return head.pos == "動詞" or head.subpos == "サ変名詞" or len(compound.words) <= 2
    is_lone_verb = head.pos == "動詞" and len(compound.words) == 1
    if is_lone_verb and _AFTER_PURPOSE.match(text, head.end):
        return True
    if document.turns and (is_lone_verb or head.pos in ("形容詞", "副詞")):  # かなりの, ありです
        return _particle(compound) not in ("が", "を", "は")
    return is_auxiliary(text, head.start)


def _is_cut_short(document: Document, compound: Compound) -> bool:
    """Whether, in prose, the next word is more likely the end of this one: 小池徹・平, 柔・かい."""
    head, after = compound.words[-1], compound.after
    if not after or after.pos in FUNCTION_WORDS or after.start > head.end or document.turns:
        return False
    if after.subpos == "数詞" or after.surface == "等":
        return False
    if len(after.surface) == 1 and not is_hiragana(after.surface) and after.pos != "動詞":
        return True
    return head.end - compound.words[0].start == 1 and not is_participant(head.surface)


def _runs_on(compound: Compound) -> bool:
    """Whether a noun or a verb's stem comes straight after it, and may belong to it: ゴミ扱い."""
    head, after = compound.words[-1], compound.after
    if not after or after.pos in FUNCTION_WORDS or after.start > head.end:
        return False
    is_noun = after.pos == "名詞" and after.subpos != "数詞" and after.surface not in ("等", "など")
    is_stem = after.pos == "動詞" and after.conjugation_form == "基本連用形"
    return (is_noun or is_stem) and not is_participant(head.surface)


def _is_unusual_kana(word: Morpheme) -> bool:
    """Whether it is a noun that has a kanji spelling, unlike こと and みんな."""
    is_common = word.pos == "名詞" and word.subpos not in ("形式名詞", "副詞的名詞", "数詞")
    return is_common and word.surface not in _USUALLY_KANA


def _is_one_kana(word: Morpheme) -> bool:
    is_one = len(word.surface) == 1 and word.pos == "名詞" and is_hiragana(word.surface)
    return is_one and word.surface not in "のんな"


def _is_dateline(document: Document, start: int, end: int) -> bool:
    """Whether a date is in the title, or has a line to itself."""
    before = document.text[max(start - _LONGEST_DATE, 0) : start + 1].splitlines()[-1]
    after = document.text[start + 1 : end + _LONGEST_DATE].splitlines()[:1]
    return end <= document.title_end or bool(_DATE.fullmatch("".join([before, *after])))
