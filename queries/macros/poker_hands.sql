-- A row of _poker_judged with _category, which is NULL for a bad hand.
CREATE MACRO _poker_categorized(given) AS TABLE
    WITH _flushes AS (FROM _poker_category_lookup WHERE suited)
    SELECT _h.*, CASE
        WHEN NOT _good THEN NULL
        -- The look-up counts wild cards, and so cannot tell a joker from a deuce.
        WHEN _deck_jokers > 0 AND _wilds - _poker_jokers(_text) = 4 THEN 'four_deuces'
        ELSE CASE greatest(_r.strength, _c.strength, _d.strength, _e.strength, _s.strength)
            WHEN _r.strength THEN _r.category
            WHEN _c.strength THEN _c.category
            WHEN _d.strength THEN _d.category
            WHEN _e.strength THEN _e.category
            ELSE _s.category
        END
    END AS _category
    FROM _poker_judged(given) _h
    LEFT JOIN (FROM _poker_category_lookup WHERE NOT suited) _r
        ON _r.deck = _deck AND _r.wilds = _wilds AND _r.key = _poker_rank_key(_naturals)
    LEFT JOIN _flushes _c
        ON _c.deck = _deck AND _c.wilds = _wilds AND _c.key = _poker_suit_key(_naturals, 0)
    LEFT JOIN _flushes _d
        ON _d.deck = _deck AND _d.wilds = _wilds AND _d.key = _poker_suit_key(_naturals, 1)
    LEFT JOIN _flushes _e
        ON _e.deck = _deck AND _e.wilds = _wilds AND _e.key = _poker_suit_key(_naturals, 2)
    LEFT JOIN _flushes _s
        ON _s.deck = _deck AND _s.wilds = _wilds AND _s.key = _poker_suit_key(_naturals, 3);

-- The category of the best five of 5 to 7 cards, such as 'full_house'. A bad hand is an error.
CREATE MACRO poker_category(cards, deck := 'standard') AS _answer('poker', (
    WITH _given AS (SELECT cards, deck, (cards, deck) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_cards, _cause, _category) FROM _poker_categorized('_given')
));

-- poker_category, but NULL for a bad hand.
CREATE MACRO try_poker_category(cards, deck := 'standard') AS _looked_up('poker', (
    WITH _given AS (SELECT cards, deck, (cards, deck) AS _volatile WHERE _by_row(_volatile))
    SELECT CASE WHEN _card_mask IS NULL THEN _poker_refuse_deck(_deck)::VARCHAR ELSE _category END
    FROM _poker_categorized('_given')
));

-- The rank key of the suit with five cards or more; NULL if there is none.
CREATE MACRO _poker_flush_key(mask) AS CASE
    WHEN bit_count(_poker_suit_key(mask, 0)) >= 5 THEN _poker_suit_key(mask, 0)
    WHEN bit_count(_poker_suit_key(mask, 1)) >= 5 THEN _poker_suit_key(mask, 1)
    WHEN bit_count(_poker_suit_key(mask, 2)) >= 5 THEN _poker_suit_key(mask, 2)
    WHEN bit_count(_poker_suit_key(mask, 3)) >= 5 THEN _poker_suit_key(mask, 3)
END;

-- A row of _poker_judged with _rank, which is NULL for a bad hand. Seven cards with a flush have
-- no room for a full house or four of a kind, so one look-up is enough.
CREATE MACRO _poker_ranked(given) AS TABLE
    SELECT _h.*, CASE WHEN _good THEN _r.rank END AS _rank
    FROM (SELECT *, _poker_flush_key(_naturals) AS _flush FROM _poker_judged(given)) _h
    LEFT JOIN _poker_rank_lookup _r
        ON _r.suited = (_flush IS NOT NULL)
        AND _r.key = coalesce(_flush, _poker_rank_key(_naturals));

-- The rank of the best five of 5 to 7 cards of the standard deck, from 1 (royal flush) to 7462.
-- poker_classes describes each rank. A bad hand is an error.
CREATE MACRO poker_rank(cards) AS _answer('poker', (
    WITH _given AS (SELECT cards, 'standard', cards AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_cards, _cause, _rank) FROM _poker_ranked('_given')
));

-- poker_rank, but NULL for a bad hand.
CREATE MACRO try_poker_rank(cards) AS _looked_up('poker', (
    WITH _given AS (SELECT cards, 'standard', cards AS _volatile WHERE _by_row(_volatile))
    SELECT _rank FROM _poker_ranked('_given')
));
