"""Tell what a label before a colon names: a person, a role, or a field of a form."""

import re
from functools import lru_cache

from nlp.document import Morpheme
from nlp.questions.records import Span

HONORIFIC = "さん|さま|様|くん|君|ちゃん|氏|先生|先輩|殿|[部課社係会店議]長|委員|議員|教授"
WITH_HONORIFIC = re.compile(rf"(?<=.)(?:{HONORIFIC})\Z")
# Labels that name nobody, and that the turns use as ordinary words.
ROLE = re.compile(
    r"(?:お|ご)?(?:.*(?:員|者|師|係|客|担当|話し手|聞き手)|[部課社会店議]長|司会|受付|営業|事務局|"
    r"先生|先輩|後輩|上司|部下|同僚|学生|生徒|友人|友達|主人|夫|妻|祖?[父母]|[父母]親|[兄姉弟妹]|娘|"
    r"息子|親|子|子供|子ども|[男女][性子]?|私|僕|俺|自分|相手|彼女?|人間|ロボット|ボット|システム|"
    r"アシスタント|オペレーター?|スタッフ|ユーザー?|カスタマー|エージェント|ゲスト|ホスト|"
    r"インタビュアー|ナレーター|AI|bot|user|assistant|system|human|agent|operator|customer|)[\W\d]*",
    re.IGNORECASE,
)
# What stands before a colon in recipes, minutes, forms and lists of questions.
FIELD = re.compile(
    r"[\W\d]*[おご]?(?:[QＱ]|question|answer|note|step|title|subject|date|url|from|to|tel|"
    r"before|after|good|bad|ok|ng|問い?合わ?せ|相談|返答|返信|"
    r"問い?|答え?|質問|回答|解答|設問|問題|正解|解説|ヒント|注意?|備考|補足|参考|出典|例文?|意味|訳|"
    r"材料|作り方|手順|分量|下準備|コツ|ポイント|道具|メモ|方法|目的|理由|原因|結果|対策|課題|"
    r"日時|日付|期間|時間|場所|会場|住所|料金|価格|議題|出席者|参加者|件名|題名|タイトル|見出し|"
    r"本文|内容|概要|説明|詳細|感想|評価|コメント|レビュー|長所|短所|メリット|デメリット|特徴|"
    r"名前|氏名|[商製作]品名?|.{1,4}点|朝|昼|夜|[朝昼夕]食|午前|午後|天気|.曜日?|原文|訳文|)[\W\d]*",
    re.IGNORECASE,
)
_KANJI = re.compile("[一-鿿]")


@lru_cache(1024)
def may_be_person(label: str) -> bool:
    """Whether a label is a name, a nickname, a letter or a role, and no common word like 症状."""
    if not _KANJI.search(label) or ROLE.fullmatch(label) or WITH_HONORIFIC.search(label):
        return True
    # Before さん, the dictionary takes a word such as 森 for a name.
    kinds = [word.subpos for word in words_in(f"{label}さん", Span(0, len(label) + 2))]
    return "人名" in kinds or kinds[:-1] == ["地名"]


def words_in(text: str, span: Span) -> list[Morpheme]:
    from nlp.analysis.words import split_words  # the dictionary is not loaded until it is needed

    return split_words(text, span).morphemes
