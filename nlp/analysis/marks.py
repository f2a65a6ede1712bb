"""Patterns for what people write among their words: face marks, laughter, emoji and addresses."""

EMOJI = "♪♫♬\u2600-\u27bf\u2b50\u2b55\U0001f300-\U0001faff"

# Brackets around a few signs, among them a likely eye or mouth, and no word or number.
_EYES = "^＾´｀`ωдД∀▽∇≧≦°゜ﾟ_＿;；><＞＜◕╹ᴗ˘•꒳◡ε▿艸"
_NO_WORD = r"(?![A-Za-zＡ-ｚ]{3}|[0-9０-９]{2}|[ぁ-んァ-ヶ一-鿿]{2})[^()（）\n]"
_FACE = (
    rf"(?:[\\＼ヽ٩Σ]|m(?=[(（]_))?[(（](?!\w_\d)(?=[^()（）\n]{{0,12}}[{_EYES}]|[TＴ・･*＊].[TＴ・･*＊][)）])"
    rf"(?:{_NO_WORD}){{2,14}}[)）](?:[/／ﾉ۶ゞ;；]|[mvbノ](?![A-Za-zァ-ヶー]))?"
    r"|[\^＾][_＿oｏ.-]?[\^＾][;；]?"
)
_LAUGHTER = (
    r"[（(](?:[苦爆微]?笑い?|[号大]?泣き?|冷?汗|涙|爆|怒|照れ?|驚|喜)[）)]"
    r"|(?<=[ぁ-ヿ一-鿿！？!?。〜～])(?:[wｗ]++|[WＷ]{3,}+)(?![.．A-Za-zＡ-ｚ0-9])"
    r"|(?<=[ぁ-ん！？!?。ー〜～\s])(?:笑+|泣|orz)(?=[\s。！!]|\Z)"
)
DECORATION = rf"(?:[{EMOJI}\ufe0f\u200d]|{_FACE}|{_LAUGHTER})"
# Every decoration holds one of these; looking for them first is much quicker.
DECORATION_SIGNS = rf"{EMOJI}\ufe0f\u200d(（^＾wｗWＷ笑泣z"

URL = r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]+"
ADDRESS = (
    rf"{URL}|(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]+@[A-Za-z0-9-]+\.[A-Za-z0-9.-]+"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
