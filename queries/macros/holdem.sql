-- The class of a hand of holdem_matchups, such as 'AKs'. A class stays as it is.
CREATE MACRO _holdem_class(hand) AS CASE
    WHEN strlen(hand) < 4 THEN hand
    WHEN hand[1] = hand[3] THEN hand[1] || hand[3]
    ELSE hand[1] || hand[3] || _if(hand[2] = hand[4], 's', 'o')
END;

-- Text as a class would be written, in capitals.
CREATE MACRO _holdem_letters(hand) AS upper(trim(hand)).replace('10', 'T');

-- The tables' name for a hand, given its _poker_text and its _holdem_letters. NULL for a bad one.
CREATE MACRO _holdem_name(text, letters) AS CASE
    WHEN strlen(text) = 4 AND bit_count(_poker_bit(text[1:2]) | _poker_bit(text[3:4])) = 2
        THEN _if(_poker_bit(text[1:2]) > _poker_bit(text[3:4]), text, text[3:4] || text[1:2])
    WHEN regexp_full_match(letters, '[$RANKS]{2}[SO]?') AND (letters[1] = letters[2]) = (strlen(letters) = 2)
        THEN _if(instr('$RANKS', letters[1]) > instr('$RANKS', letters[2]), letters[1:2], reverse(letters[1:2]))
            || lower(letters[3:])
END;

-- What is wrong with a hand that has no _holdem_name.
CREATE MACRO _holdem_cause(hand, text) AS CASE
    WHEN regexp_matches(_holdem_letters(hand), '^[$RANKS]{2}')
        THEN 'is not one class; write it like AA, AKs or AKo. The saved query holdem_ranges takes ranges'
    ELSE _poker_cause(hand, text, 'standard', $STANDARD_CARDS, 0, 'a hold''em hand has 2')
END;

-- The two hands in the table `given`, with their names _a and _b.
CREATE MACRO _holdem_hands(given) AS TABLE
    SELECT *, _holdem_name(_text_a, _letters_a) AS _a, _holdem_name(_text_b, _letters_b) AS _b
    FROM (
        SELECT *, _poker_text(_given_a) AS _text_a, _holdem_letters(_given_a) AS _letters_a,
                  _poker_text(_given_b) AS _text_b, _holdem_letters(_given_b) AS _letters_b
        FROM (SELECT COLUMNS(*)::VARCHAR FROM query_table(given)) _arguments(_given_a, _given_b)
    );

-- The share of the pot that hand `a` wins against `b`, all in before the flop. A hand is two cards,
-- such as 'AdAc', or a class: 'AA', 'AKs', 'AKo'. A bad hand, or a card in both, is an error.
CREATE MACRO preflop_equity(a, b) AS _answer('holdem', (
    WITH _given AS (SELECT a, b, (a, b) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(
        _if(_a IS NULL, _given_a, _given_b),
        CASE
            WHEN _given_a IS NULL OR _given_b IS NULL THEN NULL
            WHEN _a IS NULL THEN _holdem_cause(_given_a, _text_a)
            WHEN _b IS NULL THEN _holdem_cause(_given_b, _text_b)
            WHEN strlen(_a || _b) = 8 AND _m.equity IS NULL
                THEN 'has ' || _if(contains(_a, _b[1:2]), _b[1:2], _b[3:4]) || ', and so does ' || _a
        END,
        -- Against a whole class, all hands of a class fare alike.
        coalesce(_m.equity, _c.equity)
    )
    FROM _holdem_hands('_given')
    LEFT JOIN _holdem_matchups _m ON _m.hand_a = _a AND _m.hand_b = _b
    LEFT JOIN _holdem_class_matchups _c ON _c.hand_a = _holdem_class(_a) AND _c.hand_b = _holdem_class(_b)
));

-- The share of the pot that the hand in a seat, 1 to 3, wins in a row of holdem_three_way.
CREATE MACRO _three_way_share(counts, seat) AS CASE seat $THREE_WAY_SHARES END;

-- The share of the pot that class `a` wins against `b` and `c`, all in before the flop. It reads
-- the optional holdem_three_way. A bad class, or three that no deck can deal, is an error.
CREATE MACRO three_way_equity(a, b, c) AS _answer('holdem', (
    WITH _given AS (SELECT a, b, c, (a, b, c) AS _volatile WHERE _by_row(_volatile)),
    _named AS (
        SELECT *, _in_order(_names) AS _sorted,
            list_filter(_texts, lambda _text, _at: coalesce(strlen(_names[_at]), 4) > 3)[1] AS _bad
        FROM (
            SELECT _texts, list_transform(_texts, lambda _typed: _holdem_name('', _holdem_letters(_typed))) AS _names
            FROM (SELECT [_a::VARCHAR, _b::VARCHAR, _c::VARCHAR] AS _texts FROM _given _arguments(_a, _b, _c))))
    SELECT _found(
        coalesce(_bad, _texts[1] || ', ' || _texts[2] || ', ' || _texts[3]),
        CASE
            WHEN list_count(_texts) < 3 THEN NULL
            WHEN _bad IS NOT NULL THEN 'is not one class; write it like AA, AKs or AKo'
            WHEN _t.hand_a IS NULL THEN 'cannot be dealt together'
        END,
        _three_way_share(_t, list_position(_sorted, _names[1])))
    FROM _named
    LEFT JOIN holdem_three_way _t ON _t.hand_a = _sorted[1] AND _t.hand_b = _sorted[2] AND _t.hand_c = _sorted[3]
));
