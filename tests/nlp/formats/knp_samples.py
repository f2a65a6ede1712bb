"""Small KNP files, written for these tests."""

WIND = """\
# S-ID:{id}-1
* 1D
+ 1D <体言>
風 かぜ 風 名詞 6 普通名詞 1 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <用言:動><格解析結果:吹く/ふく:動1:ガ/C/風/0/0/{id}-1>
吹く ふく 吹く 動詞 2 * 0 子音動詞カ行 2 基本形 2 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:{id}-2
* 1D
+ 1D <体言>
{noun} {noun} {noun} 名詞 6 普通名詞 1 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D {features}
揺らす ゆらす 揺らす 動詞 2 * 0 子音動詞サ行 5 基本形 2 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""


def wind(id="d", noun="木", features="<用言:動><格解析結果:揺らす/ゆらす:動1:ガ/U/-/-/-/->"):
    """風が吹く。木を揺らす。, with `features` on the last phrase, which is on line 17."""
    return WIND.format(id=id, noun=noun, features=features)
