"""Reading the name of a pay table's line, as machines and players write it."""

import re
from functools import lru_cache

from handtables.cards.decks import ACE, RANK_PLURALS, RANK_WORDS, RANKS, TEN
from handtables.cards.video.japanese_names import in_english
from handtables.cards.video.outcomes import LINES
from handtables.cards.video.rank_lines import ANY, FIVE_WILDS, OWN_NAMES, RankLine, Ranks

MAX_NAME = 100
# Any pair, where there is no draw; and a royal flush that a wild one must not borrow.
PAIR, NATURAL_ROYAL = "pair", "natural_royal_flush"

# Words that mean the same in a line's name. Those of "" mean nothing.
SAME_WORDS = {
    "2": "two twos deuces 2s",
    "3": "three threes 3s",
    "4": "four fours 4s",
    "5": "five fives 5s",
    "j": "jacks",
    "k": "king kings ks",
    "a": "ace aces",
    "pair": "pairs",
    "with": "w",
    "joker": "jokers",
    "no": "without",
    "": "thru through to any kicker or",
}
WORDS = {word: plain for plain, words in SAME_WORDS.items() for word in words.split()}
OTHER_NAMES = {
    "royal_flush": (
        "royal",
        "mini royal",
        "natural royal",
        "natural royal flush",
        "royal flush natural",
        "royal flush no deuces",
        "royal flush no joker",
        "royal flush no wilds",
    ),
    "wild_royal_flush": (
        "wild royal",
        "joker royal",
        "royal flush wild",
        "deuces royal",
        "deuces royal flush",
        "joker royal flush",
        "royal with deuces",
        "royal with joker",
        "royal flush with wild",
        "royal flush with deuces",
        "royal flush with joker",
    ),
    "four_aces_with_2_4": ("four aces with 2 3 4", "four aces 2 4"),
    "four_2_4_with_a_4": ("four 2 3 4 with a 2 3 4", "four 2 4 a 4"),
    "four_2_4": ("four 2 3 4",),
    "four_of_a_kind": ("quads",),
    "three_of_a_kind": ("trips",),
    "kings_or_better": ("pair of kings or better",),
    "jacks_or_better": ("pair of jacks or better",),
    "nothing": (
        "all other",
        "all others",
        "other",
        "all other hands",
        "non paying",
        "non paying hand",
        "non paying hands",
        "losing hand",
        "losing hands",
        "non winner",
        "no win",
        "no pay",
        "loser",
        "loss",
    ),
}
# Only as a whole name: 4K is four of a kind, and 4 Ks is four kings.
ABBREVIATIONS = {
    short: line
    for line, shorts in {
        "royal_flush": "rf nrf",
        "wild_royal_flush": "wrf",
        "four_deuces": "4d",
        "five_of_a_kind": "5k 5oak",
        "straight_flush": "sf stfl",
        "four_of_a_kind": "4k 4oak",
        "full_house": "fh",
        "flush": "fl",
        "straight": "st str",
        "three_of_a_kind": "3k 3oak",
        "two_pair": "2p 2pr",
        "kings_or_better": "kob",
        "jacks_or_better": "job jb",
    }.items()
    for short in shorts.split()
}


def _letters(name: str) -> str:
    """What stays of a line's name however it is typed."""
    text = re.sub(r"['’]s\b", "", in_english(name).lower()).replace("w/o", "no ")
    text = re.sub("royal[ _-]straight[ _-]flush", "royal flush", text)
    words = re.findall(r"[^\W_]+", re.sub(r"\+\s*$", " or better", text))
    return "".join(WORDS.get(word, word) for word in words)


KNOWN_NAMES = {
    _letters(name): line for line in LINES for name in (line, *OTHER_NAMES.get(line, ()))
}

RANK_NAMES = {
    name: RANKS[rank].lower()
    for rank in range(len(RANKS))
    for name in (
        RANK_WORDS[rank],
        RANK_PLURALS[rank],
        RANK_WORDS[rank] + "s",
        RANKS[rank].lower() + "s",
    )
} | {"deuce": "2", "10": "t", "10s": "t", "faces": "jqk", "face": "jqk"}
SIZES = {"pair": 2, "1 pair": 2, "trips": 3, "3": 3, "quads": 4, "quad": 4, "4": 4, "5": 5}
RANK = "[2-9tjqka]"
LADDER = "a" + RANKS.lower()
RANK_LIST = rf"{RANK}(?:[ ,-]*{RANK})*"
WILD = r"(?:wilds?(?: cards?)?|jokers?)"
# In order, these turn a name in plain words into `size ranks with kickers`, with `wild` or
# `natural` somewhere.
REWRITES = (
    (r"\b(?:any|all|other|kickers?|cards?|an)\b(?<!no kicker)", ""),
    (r"\bno kickers?\b|\bof a kind\b|\bof\b", ""),
    (rf"\bno +(?:{WILD}|2)\b", "natural"),
    (rf"(?:with|,)? *(?:\ba )?\b{WILD}", " wild"),
    # "With a queen" names no ace, and "with A 2 3 4" does.
    (rf"(?:with|,) +a +(?={RANK}\b(?! +{RANK}\b))", "with "),
)


def _words(name: str) -> list[str]:
    text = re.sub(r"['’]s\b", "s", in_english(name).lower())
    text = re.sub(r"\bw/o\b|\bwithout\b", " no ", text)
    text = re.sub(r"\+\s*$|\bor[ _-](?:better|higher)\b|_or_better", " better", text)
    text = re.sub(r"\bw/|\bw\b|\+|\bplus\b", " with ", text)
    text = re.sub(r"\band (?=an? \w)", "with ", text)
    # In our own names, an underscore between two ranks is a range.
    text = re.sub(r"(?<=_)(10|[2-9jqka])_(?=(?:10|[2-9jqka])(?:_|$))", r"\1-", text)
    words = re.findall(r"[^\W_]+|[-‐‑‒–—―−/&,]|\.\.", re.sub(r"[ -]of[ -]a[ -]", " of a ", text))
    marks = dict.fromkeys(["/", "&", "and", "or"], ",")
    marks |= dict.fromkeys([*"‐‑‒–—―−", "..", "to", "thru", "through"], "-")
    return [marks.get(word, word) for word in words]


def _plain_words(name: str) -> str:
    """Ranks are one character each. ? stands for what can be read in two ways."""
    words = _words(name)
    plain = [RANK_NAMES.get(word, word) for word in words]
    first = next((at for at, word in enumerate(plain) if word in SIZES), len(plain))
    are_plural = True
    # A later number may count the cards again, as in Four 5s through four Kings.
    for at in range(first + 1, len(plain) - 1):
        word, after = words[at : at + 2]
        if (
            not re.fullmatch(RANK, plain[at])
            or word.endswith("s")
            or plain[at : at + 2] == ["a", "kind"]
        ):
            continue
        if plain[at] in "2345" and re.fullmatch(RANK, plain[at + 1]):
            is_size = int(plain[at]) == SIZES[plain[first]] and "with" not in plain[:at]
            ends_range = plain[at - 1] == "-" and "-" not in plain[at + 2 : at + 3]
            if is_size and after.endswith("s") and (are_plural or word.isalpha()):
                plain[at] = ""
                continue
            if after.endswith("s") or (is_size and (ends_range or word.isalpha())):
                plain[at] = "?"
        are_plural = False
    text = " ".join(filter(None, plain))
    # 2-3-4 is a list and a range alike, and 2-4-6 is neither.
    for chain in re.findall(
        rf"\b{RANK}(?: - {RANK}\b){{2,}}", " ".join(filter(None, plain[first + 1 :]))
    ):
        if (ranks := chain.replace(" - ", "")) not in LADDER and ranks[::-1] not in LADDER:
            return f"{text} ?"
    return text


def _ranks(text: str) -> Ranks:
    found: set[int] = set()
    for first, last in re.findall(rf"({RANK})(?: *- *({RANK}))?", text):
        one, other = RANKS.index(first.upper()), RANKS.index((last or first).upper())
        # A-4 counts up from a low ace, and A-J down from a high one.
        if one == ACE and other < TEN:
            found.add(ACE)
            one = 0
        found.update(range(min(one, other), max(one, other) + 1))
    return frozenset(found)


def is_five_wilds(name: str) -> bool:
    return bool(re.fullmatch(rf"5 {WILD}", _plain_words(name)))


@lru_cache(1024)
def rank_line(name: str) -> RankLine | None:
    """What a name says of ranks, if it is such a line."""
    if own := [line for line, known in OWN_NAMES.items() if known == name]:
        return own[0]
    # A number such as 4.5 is a pay.
    text = _plain_words(name) if re.search("[a-zA-Z]", in_english(name)) else ""
    if is_five_wilds(name):
        return FIVE_WILDS
    # A bare "5" is no five of a kind.
    is_any_rank = bool(re.search(r"of a kind|quads|trips", text))
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    if text.lstrip().startswith("5"):
        text = re.sub(r"with +2 *$", "wild", text)
    wild = {word == "wild" for word in re.findall(r"\b(wild|natural)\b", text)}
    text = " ".join(re.sub(r"\b(wild|natural)\b", "", text).split()).strip(" ,-")
    if least := re.fullmatch(rf"(?:(?:1 )?pair ({RANK})(?: better)?|({RANK}) better)", text):
        text = f"pair {least[1] or least[2]}-a"
    found = re.fullmatch(
        rf"({'|'.join(SIZES)})\b[ ,-]*({RANK_LIST})?[ ,]*(?:with ({RANK_LIST}))?", text
    )
    if not found or len(wild) > 1 or not (found[2] or is_any_rank):
        return None
    size, ranks, kickers = SIZES[found[1]], _ranks(found[2] or "2-a"), _ranks(found[3] or "2-a")
    if len(ranks) == 1:
        kickers = ANY if kickers | ranks == ANY else kickers - ranks
    if not kickers or (found[3] and size != 4):
        return None
    return RankLine(size, ranks, kickers, wild.pop() if wild else None)


def find_line(name: object) -> str | None:
    """Our own name for a line, if we know it."""
    if not isinstance(name, str) or len(name) > MAX_NAME:
        return None
    if short := ABBREVIATIONS.get(name.strip().lower()):
        return short
    known, read = KNOWN_NAMES.get(_letters(name)), rank_line(name)
    # "Four 2 4" is the usual line, and "Four 2s/4s" is a list.
    return read.name if read and (not known or "," in _plain_words(name)) else known


def says_natural(name: object) -> bool:
    """Of a royal flush."""
    return bool(re.search("natural|no2|nojoker|nowild|^nrf$", _letters(str(name))))


def is_bare_pair(name: object) -> bool:
    return isinstance(name, str) and _letters(name[:MAX_NAME]) in (
        "pair",
        "onepair",
        "1pair",
        "apair",
        "pairbetter",
    )


def unpriced_cause(name: str) -> str | None:
    """Why a line that real machines have cannot be priced, if it is of such a kind."""
    text = " ".join(re.findall(r"[^\W_]+|[♠-♧]", name[:MAX_NAME].lower()))
    if re.search(r"\b(sequen\w*|reversible|in order|ordered|left to right|positions?)\b", text):
        return "depends on the order of the cards, and only their ranks can count"
    if re.search(
        r"\b(spades?|hearts?|diamonds?|clubs?|red|black|(un)?suit(ed|s)?|colou?r)\b|[♠-♧]", text
    ):
        return "depends on suits, and only ranks can count"
    if re.search(r"\b(with|w) (a |any )?kicker$", text):
        return "does not say which kickers count; write it like Four Aces with 2-4"
    if "?" in _plain_words(name[:MAX_NAME]):
        return (
            "can be read in two ways; give the number of cards once, then a range or a list of "
            "ranks, like Four 5-K or Four 2s, 4s, 6s"
        )
    return None
