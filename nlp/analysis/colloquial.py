"""Words, mostly of conversation, that the dictionary, made for newspapers, divides wrongly.

Left to itself it reads ないですね as ないで・すね (a shin), and ありがと as あり・が・と.
"""

import re

_OPENING = r"(?<![^、。！？「（♪…ー〜～])"  # at the start of a sentence, or after a pause
_PAUSE = r"(?![ぁ-ゟァ-ヺ一-鿿])"

_INTERJECTIONS = (
    r"ありがと(?![うくてっれこきり])|こんにち[はわ]|こんばん[はわ]|(?:はじ|初)めまして"
    r"|あはは+|うふふ+|ふふ+|えへへ+|いえいえ|ほうほう|どういたしまして"
    rf"|{_OPENING}(?:(?:[あえおへほわ]|いや|うわ|[あえ]っと)[ぁぇぉー〜～]+(?![あいうんとっ])"
    rf"|(?:[あえおま]っ?|ああ|おお+|ええ+|へえ+|あら+|うわ|おっと|はいはい|うんうん){_PAUSE})"
)
_DRAWN_OUT = r"(?<=[ぁ-ゟ])[ー〜～]+(?![ぁ-ゟー〜～])|(?<=[ねよなわかすたど])[ぁぃぅぇぉー〜～]+"
_ADJECTIVES = (
    r"(?<![わこち])いい(?=です|[ねよなの]|か[なも]|んです|んだ)|やばい|むずい|重たい|めんど(?:くさ)?い"
    r"|(?<=[がはもゃり、])(?:でかい|うまい)(?=です|[のか])"
)
_ENDINGS = (
    r"(?:(?<![少危切汚])(?<!すく|あぶ|きた|せつ|仕方)(?<!もったい)ない"
    r"|(?<=[いきぎしちびりえけせてべめれ])たい)(?=ん?です)"
)
_FINAL_PARTICLES = (
    r"(?<=いい)(?:なあ|か?な(?![のん]))|(?<=[いかだるたす])(?:[なね](?=[ぁぇー〜～])|なあ(?![たいりる]))"
    rf"|(?<=[すよ])ねえ|(?<=[るたい])な(?=って)"
    rf"|(?<=[でま]す)ね|(?<![静豊確僅愚遥密微厳やらずどよ])か(?=な(?:[あぁと]|って|(?!、){_PAUSE}))"
)
_PARTICLES = (
    r"(?<=[らと何一-鿿々])か(?=[おご][一-鿿])"  # 何かご趣味, and not a basket
    r"|(?<=[ァ-ヿ一-鿿]と)(?<!何と)か(?=[もでだがをのはにァ-ヿ一-鿿]|って|いう)|かも(?=です)"
    r"|(?<=[でま]す|せん)し(?![たてまゃゅょ])"
)
_ADVERBS = (
    r"[めむ]っちゃ|めちゃ[めく]ちゃ|ぜんぜん|そしたら|もしかして|がっつり|ほっこり|(?:まぁ)+"
    rf"|ほんと(?![うのに])|あんま(?![りん])|{_OPENING}(?:なんか(?![いしら])|まじ(?=[でか]))"
)
_OTHERS = (
    rf"(?<=[いたつ])です(?=[ねよかがけー〜～]|もん|し(?![たてま]))|(?<=[な無]い)です{_PAUSE}"
    r"|(?<=[ぁ-ゟ])(?:ましょう|ません)(?=か)"
    r"|(?<=[いて])(?<!ござい)ます(?=[ねし])|(?<![のんが])でしょう(?=[かねよ])"
    r"|(?<![んこど])なに(?=[かがもを])|(?<=[はがお])いく[つら]|(?<=[ぁ-ゟ]は)いつ(?=[でがごかに頃])"
    r"|はま(?:っ[てた]|り(?=ま)|る(?!で))|(?<![^、。もとり])はやく(?!そく|に)|(?<=は)まったく"
    r"|おねがい(?=し|いた)|(?<=[はものや他])やつ(?=ら)|(?<=[っして])た(?=より)"
)
# Each pattern with the JUMAN tags of its word; "*" leaves a tag to the dictionary.
_WORDS = {
    _INTERJECTIONS: "感動詞,*,*,*",
    _DRAWN_OUT: "特殊,記号,*,*",
    "(?<=[一-鿿])…": "特殊,記号,*,*",  # the dictionary has a title 雨…
    _ADJECTIVES: "形容詞,*,イ形容詞アウオ段,基本形",
    _ENDINGS: "*,*,イ形容詞アウオ段,基本形",
    _FINAL_PARTICLES: "助詞,終助詞,*,*",
    _PARTICLES: "助詞,*,*,*",
    "まーす": "接尾辞,動詞性接尾辞,動詞性接尾辞ます型,基本形",
    "(?<=[いえしきっれ見]て)たら(?![しいこずなふ])": "接尾辞,動詞性接尾辞,*,*",
    "(?<=[ちじ]ゃ)う(?=[かのんしとけよね])": "接尾辞,動詞性接尾辞,*,基本形",
    "(?<=[ぁ-ヿ一-鿿]な)お(?=[一-鿿])": "接頭辞,*,*,*",  # 結構なお値段
    _ADVERBS: "副詞,*,*,*",
    "(?<=お)すすめ(?=で)": "動詞,*,母音動詞,基本連用形",
    "日にち|[朝夕昼]食(?=付)": "名詞,普通名詞,*,*",
    r"(?<![０-９])[０-９]++(?:，[０-９]{3}|．[０-９]+)+": "名詞,数詞,*,*",
    _OTHERS: "*,*,*,*",
}
# How the words start. Looking at this alone passes over most of a text much sooner.
_STARTS = (
    "[ぁ-ぃぅ-かぜそどなねふへほまむめやわ初重朝夕昼…ー〜～０-９]|い[いえくつや]|がっ|こん|すす"
    "|た[いよら]|で[かしす]|は[いじまや]|もし|日に|し(?<=[すん].)"
)
_WORD = re.compile(f"(?={_STARTS})(?:{'|'.join(f'({pattern})' for pattern in _WORDS)})")
_TAGS = list(_WORDS.values())


def pin_words(sentence: str) -> str | None:
    """The sentence as input for MeCab's partial parsing, or None if it has no such word."""
    pinned, count = _WORD.subn(_pin, sentence)
    return f"{pinned}\nEOS\n".replace(" ", "\n") if count else None


def _pin(word: re.Match[str]) -> str:
    assert word.lastindex
    return f"\n{word[0]}\t{_TAGS[word.lastindex - 1]},*,*,*\n"
