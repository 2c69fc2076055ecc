-- One row for the name of a shipped pay table. An unknown name is an error.
CREATE MACRO _poker_paytable(name) AS TABLE
    SELECT _name,
           coalesce(_p.deck, _poker_refuse_paytable(_name)::VARCHAR) AS _game_deck,
           coalesce(_p.expected_return, _poker_refuse_paytable(_name)) AS _return
    FROM (SELECT name::VARCHAR AS _name, name AS _volatile WHERE _by_row(_volatile))
    LEFT JOIN _poker_paytable_returns _p ON _p.paytable = _name;

-- Stops the query on a pay table that does not exist.
CREATE MACRO _poker_refuse_paytable(name) AS _refuse(
    'there is no pay table ''' || left(name, 80)
    || '''. The table poker_paytable_returns lists them.'
);

-- The return of a shipped pay table under best play: coins paid for each coin bet.
CREATE MACRO paytable_return(name) AS _looked_up('poker', (SELECT _return FROM _poker_paytable(name)));

-- One row a card of a deal: its _place as written, and the _bit that it has in the canonical
-- deal, where the suits' keys fall from clubs to spades and the wild cards are the first ones.
CREATE MACRO _poker_dealt(cards, deck) AS TABLE
    WITH _arguments AS (SELECT cards, deck)
    SELECT _place, _card, CASE
        WHEN _wild THEN (_wild_mask & -_wild_mask)
            << row_number() OVER (PARTITION BY _wild ORDER BY _place ASC) - 1
        ELSE _poker_bit(_card) >> _suit << dense_rank() OVER (
            PARTITION BY _wild ORDER BY _poker_suit_key(_naturals, _suit) DESC, _suit ASC
        ) - 1
    END AS _bit
    FROM (
        SELECT *, _poker_names(_deal)[_place] AS _card,
               greatest(instr('cdhs', _card[2]) - 1, 0) AS _suit,
               _poker_bit(_card) & _naturals = 0 AS _wild
        FROM (
            SELECT _naturals, _wild_mask, CASE
                WHEN _good AND strlen(_text) = 10 THEN _text
                ELSE _refuse_hand(_cards, _poker_cause(
                    _cards, _text, _deck, _card_mask, _deck_jokers, wanted := 'a deal has 5'
                ))::VARCHAR
            END AS _deal
            FROM _poker_hand('_arguments')
        ), range(1, 6) _places(_place)
        WHERE _deal IS NOT NULL
    );

-- The deck of a shipped pay table, if the draw tables tell its lines apart. Otherwise an error.
CREATE MACRO _poker_drawn_deck(name, deck) AS CASE WHEN name IN (
    SELECT _p.paytable FROM _poker_paytables _p
    ANTI JOIN _poker_draw_lines _l ON _l.deck = _p.deck AND _l.line = _p.line
) THEN _refuse('the holds of ' || name || ' need Python: use handtables.connect() or handtables query')::VARCHAR
ELSE deck END;

-- The 32 holds of five cards on a shipped pay table, best first: `hold` ('' keeps nothing) and
-- `expected_value`. Of holds that are worth the same, the one that draws fewer cards is first.
CREATE MACRO holds(cards, paytable) AS TABLE
    WITH _given AS (
        SELECT _given_cards, _poker_drawn_deck(_name, _game_deck) AS _game_deck, _name AS _paytable
        FROM (SELECT cards AS _given_cards), _poker_paytable(paytable)
    ),
    _hand AS (
        SELECT _c.*, _game_deck, sum(_bit) OVER ()::BIGINT AS _key
        FROM _given, _poker_dealt(_given_cards, _game_deck) _c
    ),
    _kept AS (
        SELECT _h.vector AS _vector,
               coalesce(string_agg(_card, ' ' ORDER BY _place ASC) FILTER (_keeps), '') AS _hold,
               sum(_keeps::INTEGER << _place) AS _places
        FROM (SELECT _hand.*, _d.deal AS _number
              FROM _hand JOIN _poker_draw_deals _d ON _d.deck = _game_deck AND _d.key = _key)
        JOIN _poker_draw_holds _h ON _h.deal = _number,
        LATERAL (SELECT _h.hold >> bit_count(_key & _bit - 1) & 1 = 1 AS _keeps)
        GROUP BY _h.hold, _h.vector
    ),
    _pays AS (
        SELECT _l.outcome AS _outcome, arg_min(_p.pay, _l.generality) AS _pay
        FROM _given
        JOIN _poker_paytables _p ON _p.paytable = _paytable
        JOIN _poker_draw_lines _l ON _l.deck = _p.deck AND _l.line = _p.line
        GROUP BY _l.outcome
    )
    -- Whole pays add up exactly, so equal values divide to the same double.
    SELECT _hold AS hold, sum(_count * _pay) / draws AS expected_value
    FROM (SELECT _kept.*, _v.* EXCLUDE (vector, deck, drawn)
          FROM _kept JOIN _poker_draw_vectors _v ON _v.vector = _vector)
        UNPIVOT (_count FOR _counted IN (COLUMNS(* EXCLUDE (_vector, _hold, _places, draws))))
    JOIN _pays ON _outcome = _counted
    WHERE _has_our_tables('poker')
    GROUP BY _hold, _vector, _places, draws
    ORDER BY 2 DESC, _vector ASC, _places ASC;
