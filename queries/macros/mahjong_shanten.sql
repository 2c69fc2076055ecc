-- Shanten, from the pattern tables. Every look-up is a LEFT JOIN, which the planner keeps in order.

-- The hand as it is or, if `discarding`, after each `_discard` that it can make.
CREATE MACRO _hands(given, discarding) AS TABLE
SELECT * REPLACE (
    _m - _place(_discard, 0) AS _m, _p - _place(_discard, 1) AS _p,
    _s - _place(_discard, 2) AS _s, _z - _place(_discard, 3) AS _z)
FROM (
    SELECT *, unnest(CASE
        WHEN NOT discarding THEN [NULL::BIGINT]
        WHEN _cause IS NOT NULL THEN [_refuse_hand(_text, _cause)]
        WHEN _size % 3 = 2 THEN list_filter(
            range($KINDS), lambda _kind: [_m, _p, _s, _z][_kind // 9 + 1] // $PLACES[_kind % 9 + 1] % 5 > 0)
    END) AS _discard
    FROM _read_hand(given));

-- The column of a merge for a hand of this size.
CREATE MACRO _by_size(size, for_0, for_1, for_2, for_3, for_4) AS CASE size // 3
    WHEN 0 THEN for_0 WHEN 1 THEN for_1 WHEN 2 THEN for_2 WHEN 3 THEN for_3 WHEN 4 THEN for_4
END;

-- A pattern's accepted masks, in the order of the bits of mahjong_merges.shares_k.
CREATE MACRO _accepted_by_share(pattern) AS [
    pattern.accepted_0, pattern.accepted_1, pattern.accepted_2, pattern.accepted_3,
    pattern.accepted_4, pattern.accepted_0_pair, pattern.accepted_1_pair, pattern.accepted_2_pair,
    pattern.accepted_3_pair, pattern.accepted_4_pair];

-- Four suits' masks as one mask of 34 tiles.
CREATE MACRO _joined(m, p, s, z) AS m::BIGINT | (p::BIGINT << 9) | (s::BIGINT << 18) | (z::BIGINT << 27);

-- `_hands` with shanten by form, and what accepted tiles need from the same look-ups.
CREATE MACRO _shanten_by_form(given, discarding) AS TABLE
SELECT *, least(_regular, _seven_pairs, _thirteen_orphans) AS _shanten
FROM (
    SELECT h.*,
        _by_size(_size, w.shanten_0, w.shanten_1, w.shanten_2, w.shanten_3, w.shanten_4)::INTEGER
            AS _regular,
        CASE WHEN _size >= $FULL_HAND - 1 THEN 13 - (m.pairs::INTEGER + p.pairs + s.pairs + z.pairs)
            - least(m.kinds::INTEGER + p.kinds + s.kinds + z.kinds, 7) END AS _seven_pairs,
        CASE WHEN _size >= $FULL_HAND - 1
            THEN 13 - (m.orphan_kinds::INTEGER + p.orphan_kinds + s.orphan_kinds + z.orphan_kinds)
            - least(m.orphan_pairs + p.orphan_pairs + s.orphan_pairs + z.orphan_pairs, 1)
        END AS _thirteen_orphans,
        m.distance_class AS _m_class, p.distance_class AS _p_class,
        s.distance_class AS _s_class, z.distance_class AS _z_class,
        mp.merged_class AS _mp_class, sz.merged_class AS _sz_class,
        _accepted_by_share(m) AS _m_masks, _accepted_by_share(p) AS _p_masks,
        _accepted_by_share(s) AS _s_masks, _accepted_by_share(z) AS _z_masks,
        _joined(m.held_1, p.held_1, s.held_1, z.held_1) AS _held_1,
        _joined(m.held_2, p.held_2, s.held_2, z.held_2) AS _held_2,
        _joined(m.held_3, p.held_3, s.held_3, z.held_3) AS _held_3
    FROM _hands(given, discarding) h
    LEFT JOIN (
        SELECT 4 AS _game, * FROM _mahjong_suit_patterns
        UNION ALL SELECT 3, * FROM _mahjong_terminal_patterns
    ) m ON m.key = _m AND m._game = _players
    LEFT JOIN _mahjong_suit_patterns p ON p.key = _p
    LEFT JOIN _mahjong_suit_patterns s ON s.key = _s
    LEFT JOIN _mahjong_honor_patterns z ON z.key = _z
    LEFT JOIN _mahjong_merges mp ON mp.left_class = m.distance_class AND mp.right_class = p.distance_class
    LEFT JOIN _mahjong_merges sz ON sz.left_class = s.distance_class AND sz.right_class = z.distance_class
    LEFT JOIN _mahjong_merges w ON w.left_class = mp.merged_class AND w.right_class = sz.merged_class);

-- The shanten of an mpsz hand: the least of the three forms. 0 is ready and -1 complete. A bad
-- hand is an error that names the cause.
CREATE MACRO shanten(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_text, _cause, _shanten) FROM _shanten_by_form('_given', false)));

-- Like shanten, but NULL for a bad hand.
CREATE MACRO try_shanten(hand, players := 4) AS _looked_up('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT CASE WHEN _cause IS NULL THEN _shanten END FROM _shanten_by_form('_given', false)));

-- What is wrong with a hand, or NULL for a good one.
CREATE MACRO hand_error(hand, players := 4) AS (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _cause FROM _read_hand('_given'));

-- Shanten for four melds and a pair.
CREATE MACRO shanten_regular(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_text, _cause, _regular) FROM _shanten_by_form('_given', false)));

-- Shanten for seven different pairs. NULL below 13 concealed tiles.
CREATE MACRO shanten_seven_pairs(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_text, _cause, _seven_pairs) FROM _shanten_by_form('_given', false)));

-- Shanten for thirteen orphans. NULL below 13 concealed tiles.
CREATE MACRO shanten_thirteen_orphans(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_text, _cause, _thirteen_orphans) FROM _shanten_by_form('_given', false)));
