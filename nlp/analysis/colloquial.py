"""Words, mostly of conversation, that the dictionary, made for newspapers, divides wrongly.

Left to itself it reads ないですね as ないで・すね (a shin), and ありがと as あり・が・と.
"""

import re

_OPENING = r"(?<![^、。！？「（♪…ー〜～])"  # at the start of a sentence, or after a pause
_PAUSE = r"(?![ぁ-ゟァ-ヺ一-鿿])"

_INTERJECTIONS = (
    r"ありがと(?![うくてっれこきり])|こんにち[はわ]|こんばん[はわ]|(?:はじ|初)めまして"
    r"|あはは+|うふふ+|ふふふ+|えへへ+|いえいえ|ほうほう|どういたしまして"
    rf"|{_OPENING}(?:[あえおへほわ]|いや|うわ|[あえ]っと)[ぁぇぉー〜～]+(?![あいうんとっ])"
    rf"|{_OPENING}(?:[あえおま]っ?|ああ|おお+|ええ|へえ|あら|うわ|おっと|はいはい|うんうん){_PAUSE}"
)
_DRAWN_OUT = r"(?<=[ぁ-ゟ])[ー〜～]+(?![ぁ-ゟー〜～])|(?<=[ねよなわかすたど])[ぁぃぅぇぉー〜～]+"
_ADJECTIVES = r"(?<![わこち])いい(?=です|[ねよなの]|か[なも]|んです|んだ)|やばい"
_ENDINGS = r"(?:(?<![^がはもてでゃく、])(?<!すく)ない|(?<=[しき])たい)(?=ん?です)"
_PARTICLES = r"(?<=いい)か?な(?![のん])|(?<=[いかだるたす])[なね](?=[ぁぇー〜～])"
_ADVERBS = r"めっちゃ|めちゃめちゃ|ぜんぜん|そしたら|もしかして"
_OTHERS = (
    r"(?<=[いたつ])です(?=[ねよかがけー〜～]|もん|し(?![たてま]))|(?<=[ぁ-ゟ])(?:ましょう|ません)(?=か)"
    r"|(?<![のんが])でしょう(?=[かねよ])|(?<![んこど])なに(?=[かがもを])|(?<=[はがお])いくつ"
    r"|はま(?:っ[てた]|り(?=ま)|る(?!で))|(?<![^、。もとり])はやく(?!そく|に)"
    r"|おねがい(?=し|いた)|(?<=[はものや他])やつ(?=ら)|(?<=[っして])た(?=より)"
)
# Each pattern with the JUMAN tags of its word; "*" leaves a tag to the dictionary.
_WORDS = {
    _INTERJECTIONS: "感動詞,*,*,*",
    _DRAWN_OUT: "特殊,記号,*,*",
    "(?<=[一-鿿])…": "特殊,記号,*,*",  # the dictionary has a title 雨…
    _ADJECTIVES: "形容詞,*,イ形容詞アウオ段,基本形",
    _ENDINGS: "*,*,イ形容詞アウオ段,基本形",
    _PARTICLES: "助詞,終助詞,*,*",
    "まーす": "接尾辞,動詞性接尾辞,動詞性接尾辞ます型,基本形",
    r"(?<=[らと何一-鿿々])か(?=[おご][一-鿿])": "助詞,*,*,*",  # 何かご趣味, and not a basket
    _ADVERBS: "副詞,*,*,*",
    r"(?<![０-９])[０-９]++(?:，[０-９]{3}|．[０-９]+)+": "名詞,数詞,*,*",
    _OTHERS: "*,*,*,*",
}
# Looking at the first letter alone passes over most of a text much sooner.
_FIRST_LETTERS = "ぁ-かこぜそたでどなねはふへほまめもやわ初…ー〜～０-９"
_WORD = re.compile(f"(?=[{_FIRST_LETTERS}])(?:{'|'.join(f'({pattern})' for pattern in _WORDS)})")
_TAGS = list(_WORDS.values())


def pin_words(sentence: str) -> str | None:
    """The sentence as input for MeCab's partial parsing, or None if it has no such word."""
    pinned, count = _WORD.subn(_pin, sentence)
    return f"{pinned}\nEOS\n".replace(" ", "\n") if count else None


def _pin(word: re.Match[str]) -> str:
    assert word.lastindex
    return f"\n{word[0]}\t{_TAGS[word.lastindex - 1]},*,*,*\n"
