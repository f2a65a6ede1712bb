"""A Hypothesis strategy for Japanese as the web has it."""

from hypothesis import strategies as st

_PIECES = [
    *["昨日は本を読みました", "講師陣が教える", "駅まで歩いて", "犬と猫", "とても楽しかったです"],
    *["。", "、", "！？", "「", "」", "（笑）", "…", " ", "\u3000", "\n", "\r\n", "\t", "\u2028"],
    *["https://example.com/a?b=1#c", "😀", "👨‍👩‍👧", "ｶﾞｲﾄﾞ", "ＡＢＣ１２３", "㍿", "か\u3099", "𠮷"],
    *["<b>", "</b>", "&amp;", '<rel type="ガ" target="x"/>', '"', '"/>', "><", "\\", "\\t", "\\␣"],
    *["*", "* 1D", "+", "+ -1D", "#", "# S-ID:1", "@ ", ";;", "!", "!!", "EOS", "NIL", "\x00"],
]

_piece = st.sampled_from(_PIECES) | st.text(st.characters(codec="utf-8"), max_size=3)
messy_text = st.builds(
    lambda before, after: "".join([*before, "それを見てから帰りました", *after]),
    st.lists(_piece, max_size=8),
    st.lists(_piece, max_size=8),
)
