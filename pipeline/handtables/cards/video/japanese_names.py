"""The Japanese names of a pay table's lines. Most are the English ones, spelled in katakana."""

import re
from unicodedata import normalize

SPELLINGS = {
    "royal": "ロイヤル ローヤル",
    "straight": "ストレート",
    "flush": "フラッシュ",
    "full house": "フルハウス",
    "five of a kind": "ファイブカード ファイブカーズ 5カード",
    "four of a kind": "フォーカード フォアカード フォーカーズ 4カード",
    "three of a kind": "スリーカード スリーカーズ 3カード",
    "of a kind": "オブアカインド",
    "quads": "クワッズ クアッズ",
    "trips": "トリップス",
    "five": "ファイブ",
    "four": "フォー フォア",
    "three": "スリー",
    "two": "ツー トゥー",
    "1": "ワン",
    "pair": "ペア ペアー ペアーズ",
    "deuces": "デュース デューシーズ",
    "tens": "テン テンズ",
    "jacks": "ジャック ジャックス",
    "queens": "クイーン クイーンズ",
    "kings": "キング キングス キングズ",
    "aces": "エース エーセス エーシズ",
    "or better": "オアベター 以上 以上のペア 以上のワンペア",
    "with": "ウィズ",
    "wild": "ワイルド",
    "natural": "ナチュラル",
    "joker": "ジョーカー",
    "anything": "エニシング",
    "no joker": "ジョーカーなし ジョーカー無し",
    "with joker": "ジョーカーあり ジョーカー有り ジョーカー入り",
    "high card": "ハイカード ノーペア",
    "nothing": "役なし 役無し ブタ ハズレ はずれ その他",
}
ENGLISH = {kana: words for words, spellings in SPELLINGS.items() for kana in spellings.split()}
WORD = re.compile("|".join(sorted(ENGLISH, key=len, reverse=True)))
# What may stand between the words of a name in katakana.
GAP = re.compile("(?<=[ァ-ヺー])[ ・=]++(?=[ァ-ヺー])")
# "Aのフォーカード" is four aces.
OF_RANKS = re.compile(r"([^の]++)の (five|four|three|1 +pair|pair)(?: of a kind)?(.*)")


def in_english(name: str) -> str:
    """Any other name stays as it is. Half-width katakana will do."""
    text = GAP.sub("", normalize("NFKC", name).replace("ヴ", "ブ"))
    text, count = WORD.subn(lambda kana: f" {ENGLISH[kana[0]]} ", re.sub("[~〜]", "-", text))
    if ranked := OF_RANKS.fullmatch(text):
        text = ranked.expand(r"\2 \1 \3")
    return " ".join(text.split()) if count else name
