-- A pattern for one card in any spelling. Letters are listed in both cases, because (?i) would
-- also match look-alikes such as the Kelvin sign.
CREATE MACRO _poker_card_pattern() AS
    '(?:(?:10|[2-9TJQKAtjqka])(?:[cdhsCDHS]|[♠-♧]\x{FE0F}?)'
    || '|(?:[cdhsCDHS]|[♠-♧]\x{FE0F}?)(?:10|[2-9TJQKAtjqka])'
    || '|[' || $PICTURES || ']\x{FE0F}?'
    || '|[Jj][Oo](?:[Kk][Ee][Rr])?|[Ww]|0[Rr])';

-- Text with the name of each Unicode playing card in its place.
CREATE MACRO _poker_unpictured(text) AS CASE
    WHEN regexp_matches(text, '[' || $PICTURES || ']') THEN list_reduce(
        string_split(text, ''),
        lambda _done, _letter:
            _done || coalesce(string_split($PICTURED, ' ')[instr($PICTURES, _letter)], _letter),
        '')
    ELSE text
END;

-- A hand as two characters a card, such as 'AsThJo'; NULL if it cannot be read.
CREATE MACRO _poker_text(cards) AS CASE
    WHEN regexp_full_match(cards, '(?:[2-9TJQKA][cdhs] ?){$FEWEST_CARDS,$MOST_CARDS}') THEN replace(cards, ' ', '')
    WHEN length(cards) > $MAX_CARD_TEXT THEN NULL
    WHEN regexp_full_match(
        cards, '(?:' || _poker_card_pattern() || '|' || $CARD_SEPARATOR || ')*'
    ) THEN regexp_replace(
        regexp_replace(_poker_unpictured(cards), $CARD_SEPARATOR || '|\x{FE0F}', '', 'g')
            .lower().replace('10', 't').replace('joker', 'w').replace('jo', 'w').replace('0r', 'w')
            .translate('tjqka♣♧♦♢♥♡♠♤', 'TJQKAccddhhss'),
        '([2-9TJQKA])([cdhs])|([cdhs])([2-9TJQKA])', '\1\4\2\3', 'g'
    ).replace('w', 'Jo')
END;

-- The cards of such a text as a list.
CREATE MACRO _poker_names(text) AS regexp_extract_all(text, '..');

-- The bit of a card in a hand's mask; 0 for a joker or for ''.
CREATE MACRO _poker_bit(name) AS 1::BIGINT << instr($CARD_NAMES, name) // 2 >> 1;

-- The mask of the first seven cards of such a text, without the jokers.
CREATE MACRO _poker_mask(text) AS
    _poker_bit(text[1:2]) | _poker_bit(text[3:4]) | _poker_bit(text[5:6]) | _poker_bit(text[7:8])
    | _poker_bit(text[9:10]) | _poker_bit(text[11:12]) | _poker_bit(text[13:14]);

-- The number of jokers in such a text.
CREATE MACRO _poker_jokers(text) AS
    CASE WHEN contains(text, 'o') THEN strlen(text) - strlen(replace(text, 'o', '')) ELSE 0 END;

-- The cards of one suit (0 to 3) as a rank key: one hexadecimal digit a rank.
CREATE MACRO _poker_suit_key(mask, suit) AS mask >> suit & $CLUBS;

-- The rank key of all the cards of a mask.
CREATE MACRO _poker_rank_key(mask) AS
    _poker_suit_key(mask, 0) + _poker_suit_key(mask, 1)
    + _poker_suit_key(mask, 2) + _poker_suit_key(mask, 3);

-- One row for the cards and deck in the table `given`. _card_mask is NULL for an unknown deck.
-- _good says that every card is read, is in the deck and is there once, and that there are 5 to 7.
CREATE MACRO _poker_hand(given) AS TABLE
    SELECT _cards, _deck, _text, _d.card_mask AS _card_mask, _d.jokers AS _deck_jokers,
           _d.wild_mask AS _wild_mask,
           _mask & ~_d.wild_mask AS _naturals,
           bit_count(_mask & _d.wild_mask) + _jokers AS _wilds,
           strlen(_text) BETWEEN 2 * $FEWEST_CARDS AND 2 * $MOST_CARDS
               AND 2 * (bit_count(_mask) + _jokers) = strlen(_text)
               AND _mask & ~_d.card_mask = 0 AND _jokers <= _d.jokers AS _good
    FROM (
        SELECT *, _poker_mask(_text) AS _mask, _poker_jokers(_text) AS _jokers
        FROM (
            SELECT *, _poker_text(_cards) AS _text
            FROM (SELECT COLUMNS(*)::VARCHAR FROM query_table(given)) _arguments(_cards, _deck)
        )
    )
    LEFT JOIN _poker_decks _d ON _d.deck = _deck;

-- The cause for a word that is not all cards. A long word is cards run together, so only the
-- first bad one is shown.
CREATE MACRO _poker_unknown_card(word) AS list_transform(
    [CASE WHEN length(word) <= $LONGEST_CARD THEN word ELSE regexp_extract(
        regexp_replace(word, '^' || _poker_card_pattern() || '*', ''), '(?s)^(?:10|.).?'
    ) END],
    lambda _shown: 'has the unknown card ''' || _shown || '''' || CASE
        WHEN regexp_matches(_shown, '[^!-~]')
        THEN printf(' with U+%04X', unicode(regexp_extract(_shown, '[^!-~]'))) ELSE ''
    END || '; write cards like As Kd 10h'
)[1];

-- What is wrong with a row of _poker_hand, or else with its number of cards.
CREATE MACRO _poker_cause(cards, text, deck, card_mask, jokers,
    wanted := 'a hand has $FEWEST_CARDS to $MOST_CARDS') AS
CASE
    WHEN length(cards) > $MAX_CARD_TEXT
        THEN 'is longer than $MAX_CARD_TEXT characters'
    WHEN text IS NULL THEN _poker_unknown_card(list_filter(
        regexp_split_to_array(cards, $CARD_SEPARATOR),
        lambda _word: NOT regexp_full_match(_word, _poker_card_pattern() || '*')
    )[1])
    ELSE coalesce(
        'has ' || list_filter(
            _poker_names(text),
            lambda _name: (_name != 'Jo' OR jokers = 0) AND _poker_bit(_name) & card_mask = 0
        )[1] || ', which is not in the ' || deck || ' deck',
        CASE WHEN _poker_jokers(text) > jokers
            THEN 'has ' || _poker_jokers(text) || ' jokers; the ' || deck || ' deck has ' || jokers
        END,
        'has ' || list_filter(
            _poker_names(text),
            lambda _name, _place: _name != 'Jo' AND instr(text, _name) < 2 * _place - 1
        )[1] || ' twice',
        'has ' || strlen(text) // 2
            || CASE strlen(text) WHEN 2 THEN ' card; ' ELSE ' cards; ' END || wanted
    )
END;

-- Stops the query on a deck that does not exist.
CREATE MACRO _poker_refuse_deck(deck) AS
    _refuse('there is no deck ''' || left(deck, 80) || '''. The table poker_decks lists them.');

-- A row of _poker_hand with its _cause, which is NULL for a good hand.
CREATE MACRO _poker_judged(given) AS TABLE
    SELECT *, CASE
        WHEN _card_mask IS NULL THEN _poker_refuse_deck(_deck)::VARCHAR
        WHEN _good THEN NULL
        ELSE _poker_cause(_cards, _text, _deck, _card_mask, _deck_jokers)
    END AS _cause
    FROM _poker_hand(given);

-- What is wrong with 5 to 7 cards, such as 'has As twice'; NULL for a good hand.
CREATE MACRO poker_error(cards, deck := 'standard') AS _looked_up('poker', (
    WITH _given AS (SELECT cards, deck, (cards, deck) AS _volatile WHERE _by_row(_volatile))
    SELECT _cause FROM _poker_judged('_given')
));
