"""Hide from the analyser what is in a text but is not its words: ruby, notes and markup."""

import re

# Stands in for each hidden character, so that offsets hold. It is the invisible word joiner.
HIDDEN = "\u2060"

LEGEND = "【テキスト中に現れる記号について】"  # heads Aozora Bunko's key to its notation

_KANJI = "一-鿿々〆ヶ\u2e80-\u2fd5\uf900-\ufaff\U00020000-\U0003134f"
_BLOCK_TAGS = "p|br|hr|div|li|ul|ol|dl|dt|dd|tr|td|th|table|h[1-6]|blockquote|section|article"
_INLINE_TAGS = (
    "a|b|i|u|s|em|strong|span|font|img|small|big|sub|sup|code|pre|del|ins|mark|ruby|rb|r[tp]|wbr"
    "|tbody|thead|center|figure|figcaption|html|body"
)
_CITATION = r"[\[［]\d{1,3}(?:[,，-] ?\d{1,3})*[\]］](?!\()"
_ATTRIBUTES = r"(?:\s[^<>]{0,2000})?/?>"

# Where a pattern has a group, that part of it stays in sight.
_MARKUP = re.compile(
    "|".join(
        [
            # Aozora Bunko's legend, colophon and notes.
            rf"^-{{20,}}\s+{LEGEND}(?s:.{{0,4000}}?)^-{{20,}}",
            r"^底本：(?s:.*)",
            r"※?［＃(?:[^［］\n]|［[^［］\n]*］){0,300}］",
            # Ruby and emphasis, as Aozora Bunko and novel sites write them.
            r"《《([^《》\n]{1,100})》》",
            r"[｜|]([^｜|《》\n]{1,30})《[^《》\n]{1,60}》",
            r"[｜|]([^｜|（(\s]{1,20})[（(][ぁ-ヿ]{1,30}[）)]",
            rf"(?<=[{_KANJI}］])《[ぁ-ゟー・／＼″ ]{{1,30}}》",
            rf"(?<=[{_KANJI}])[（(][ぁ-ゟ][ぁ-ゟー・ 　]{{0,20}}[）)]",
            r"\[\[rb: ?([^>\n]{1,30}?) ?>[^\]\n]{1,60}\]\]",
            # An age or a time zone, which would come between a noun and its particle.
            rf"(?<=[{_KANJI}ぁ-ヿ])[（(](?:\d\d[歳才]?|\d{{1,3}}[歳才]|(?:UTC|GMT|JST)[-+\d:]*)[）)]",
            # A citation, unless it stands for a noun, as in 「[4]は…」.
            rf"(?<=[\w%％)）」』\]］]){_CITATION}|{_CITATION}(?![はがのをでにもとや])",
            # HTML.
            r"<r[tp]>[^<>]*</r[tp]>|<!--(?s:.{0,2000}?)-->",
            rf"(?i:</?(?:{_BLOCK_TAGS}|{_INLINE_TAGS}){_ATTRIBUTES})",
            r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});",
            # Markdown.
            r"!\[[^\[\]\n]{0,200}\]\([^()\s]*\)",
            r"\[([^\[\]\n]{1,200})\]\([!-'*-~]+\)",
            r"\*\*([^*\n]{1,200})\*\*",
            # Zero-width spaces, soft hyphens and the selectors of a kanji's variants.
            r"[\u00ad\u200b\u2060\ufeff\U000e0100-\U000e01ef]",
        ]
    ),
    re.MULTILINE,
)
_MAY_HAVE_MARKUP = re.compile(
    r"[《［<&*\[\u00ad\u200b\u2060\ufeff\U000e0100-\U000e01ef]|[（(][ぁ-ヿ\dUGJ]|底本：|記号について"
)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK_TAGS})\b", re.IGNORECASE)
# Elsewhere these brackets hold a title, as in 映画《タイタニック》.
_HIRAGANA_RUBY = re.compile(rf"[{_KANJI}]《[ぁ-ゟ]+》")
_OTHER_RUBY = re.compile(r"(?<=\w)《[ぁ-ヿ・ ]{1,30}》")


def mask_markup(text: str) -> str:
    """The text at the same length, with HIDDEN for markup, and a line break for a block's tag."""
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    masked = _MARKUP.sub(_mask, text)
    return _OTHER_RUBY.sub(_mask, masked) if _HIRAGANA_RUBY.search(text) else masked


def _mask(markup: re.Match[str]) -> str:
    if markup.lastindex:
        start, end = markup.span(markup.lastindex)
        kept = mask_markup(markup[markup.lastindex])
        return HIDDEN * (start - markup.start()) + kept + HIDDEN * (markup.end() - end)
    if _BLOCK_TAG.match(markup[0]):
        return "\n".ljust(len(markup[0]), HIDDEN)
    return HIDDEN * len(markup[0])
