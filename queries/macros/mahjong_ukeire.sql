-- Accepted tiles, their live copies, and discards.

-- The tiles that a suit accepts: its masks for the shares that it takes in a nearest hand.
CREATE MACRO _suit_accepts(masks, shares) AS
    ((shares & 1) * masks[1]) | ((shares >> 1 & 1) * masks[2]) | ((shares >> 2 & 1) * masks[3])
    | ((shares >> 3 & 1) * masks[4]) | ((shares >> 4 & 1) * masks[5])
    | ((shares >> 5 & 1) * masks[6]) | ((shares >> 6 & 1) * masks[7])
    | ((shares >> 7 & 1) * masks[8]) | ((shares >> 8 & 1) * masks[9])
    | ((shares >> 9 & 1) * masks[10]);

-- A merge's shares for a hand of this size.
CREATE MACRO _shares(merge, size) AS
    _by_size(size, merge.shares_0, merge.shares_1, merge.shares_2, merge.shares_3, merge.shares_4);

-- `_hands` with the tiles that any nearest form accepts, as text and as live copies.
CREATE MACRO _acceptance(given, discarding) AS TABLE
SELECT _text, _cause, _size, _discard, _shanten,
    concat(_mask_mpsz(_accepted, 'm'), _mask_mpsz(_accepted >> 9, 'p'),
        _mask_mpsz(_accepted >> 18, 's'), _mask_mpsz(_accepted >> 27, 'z')) AS _accepted_tiles,
    ($COPIES * bit_count(_accepted)::INTEGER - bit_count(_accepted & _held_1)
        - bit_count(_accepted & _held_2) - bit_count(_accepted & _held_3)
        - coalesce(_accepted >> _discard & 1, 0)
        - coalesce(len(list_filter(_outside, lambda _out: _accepted >> _out & 1 = 1)), 0)
    )::INTEGER AS _ukeire
FROM (
    SELECT *,
        _if(_regular = _shanten, _joined(
            _suit_accepts(_m_masks, _m_shares), _suit_accepts(_p_masks, _p_shares),
            _suit_accepts(_s_masks, _s_shares), _suit_accepts(_z_masks, _z_shares)), 0)
        | _if(_seven_pairs = _shanten, ~_held_2
            & _if(bit_count(_held_1) < 7, _if(_players = 3, $THREE_PLAYER_TILES, $FOUR_PLAYER_TILES), _held_1), 0)
        | _if(_thirteen_orphans = _shanten,
            $ORPHANS & ~_if(_held_2 & $ORPHANS = 0, 0, _held_1), 0) AS _accepted
    FROM (
        -- Each suit against the other three together.
        SELECT h.*, _shares(m, _size) AS _m_shares, _shares(p, _size) AS _p_shares,
            _shares(s, _size) AS _s_shares, _shares(z, _size) AS _z_shares
        FROM _shanten_by_form(given, discarding) h
        LEFT JOIN _mahjong_merges psz ON psz.left_class = _p_class AND psz.right_class = _sz_class
        LEFT JOIN _mahjong_merges msz ON msz.left_class = _m_class AND msz.right_class = _sz_class
        LEFT JOIN _mahjong_merges mpz ON mpz.left_class = _z_class AND mpz.right_class = _mp_class
        LEFT JOIN _mahjong_merges mps ON mps.left_class = _s_class AND mps.right_class = _mp_class
        LEFT JOIN _mahjong_merges m ON m.left_class = _m_class AND m.right_class = psz.merged_class
        LEFT JOIN _mahjong_merges p ON p.left_class = _p_class AND p.right_class = msz.merged_class
        LEFT JOIN _mahjong_merges s ON s.left_class = _s_class AND s.right_class = mpz.merged_class
        LEFT JOIN _mahjong_merges z ON z.left_class = _z_class AND z.right_class = mps.merged_class));

-- The value for a hand about to draw. The unnest keeps the optimizer from trying to push the
-- subquery's aggregate through every join, which triples the time to plan.
CREATE MACRO _when_drawing(text, cause, size, value) AS
    unnest([_found(text, cause, CASE WHEN size % 3 = 1 THEN value END)]);

-- The tiles that lower shanten when drawn, as sorted mpsz. NULL for a hand that must discard first.
CREATE MACRO accepted_tiles(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _when_drawing(_text, _cause, _size, _accepted_tiles) FROM _acceptance('_given', false)));

-- The live copies of the accepted tiles: four each, less those in the hand, its melds, `seen`
-- and `river`. NULL for a hand that must discard first.
CREATE MACRO ukeire(hand, seen := '', players := 4, river := '') AS _answer('mahjong', (
    WITH _given AS (
        SELECT hand, seen, players, river, (hand, seen, players, river) AS _volatile
        WHERE _by_row(_volatile))
    SELECT _when_drawing(_text, _cause, _size, _ukeire) FROM _acceptance('_given', false)));

-- Every distinct discard, best first: discard, shanten, accepted_tiles, ukeire. The discard itself
-- is not live. No rows for a hand that must draw first.
CREATE MACRO discards(hand, seen := '', players := 4, river := '') AS TABLE
WITH _given AS (
        SELECT hand, seen, players, river, (hand, seen, players, river) AS _volatile
        WHERE _by_row(_volatile)),
-- Materialized, or a caller's filter is pushed through every step and grows without bound.
_options AS MATERIALIZED (FROM _acceptance('_given', true))
SELECT _tile_name(_discard) AS discard, _shanten AS shanten, _accepted_tiles AS accepted_tiles,
    _ukeire AS ukeire
FROM _options
WHERE _has_our_tables('mahjong')
ORDER BY _shanten ASC, _ukeire DESC, _discard ASC;
