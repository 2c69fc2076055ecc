-- A hand's key in the tablebase. handtables/tiles/tablebase/blocks.py defines the numbering.

-- The ways to give this many suits of one size classes that are all lower than this one.
CREATE MACRO _lower_classes(class, suits) AS CASE suits
    WHEN 1 THEN class
    WHEN 2 THEN class * (class + 1) // 2
    ELSE class * (class + 1) * (class + 2) // 6
END;

-- The sorted digits of a suit's key.
CREATE MACRO _pattern(key) AS list_reduce(
    list_transform($PLACES, lambda _unit, _rank: repeat(_rank::VARCHAR, key // _unit % 5)),
    lambda _digits, _next: _digits || _next);

-- `_hands` with their `_honor_class`, and their `_suits` as [size, -class], shortest first.
CREATE MACRO _hand_classes(given, discarding) AS TABLE
SELECT h.*, z.honor_class AS _honor_class, _in_order([
    [strlen(_characters), -m.suit_class], [strlen(_p), -p.suit_class], [strlen(_s), -s.suit_class]
]) AS _suits
FROM (
    SELECT * REPLACE (_pattern(_p) AS _p, _pattern(_s) AS _s), _if(_players = 3, '', _pattern(_m)) AS _characters,
        _pattern(_z) || _if(_players = 3, replace(_pattern(_m), '1', '8'), '') AS _honors
    FROM _hands(given, discarding)) h
LEFT JOIN _mahjong_tablebase_classes m ON m.pattern = _characters
LEFT JOIN _mahjong_tablebase_classes p ON p.pattern = _p
LEFT JOIN _mahjong_tablebase_classes s ON s.pattern = _s
LEFT JOIN _mahjong_tablebase_classes z ON z.pattern = _honors;

-- `_hands` with their `_key`.
CREATE MACRO _hand_keys(given, discarding) AS TABLE
SELECT _text, _cause, _discard, (
    b.first_key + b.honors_step * _honor_class
    + b.short_step * _lower_classes(
        -_suits[1][2], 1 + (b.short = b.middle)::INTEGER + (b.short = b.long)::INTEGER)
    + b.middle_step * _lower_classes(-_suits[2][2], 1 + (b.middle = b.long)::INTEGER)
    - _suits[3][2])::INTEGER AS _key
FROM _hand_classes(given, discarding)
LEFT JOIN _mahjong_tablebase_blocks b ON b.players = _players AND b.honors = strlen(_honors)
    AND b.short = _suits[1][1] AND b.middle = _suits[2][1] AND b.long = _suits[3][1];

-- The `key` of an mpsz hand in mahjong_tablebase. No two games or sizes share a key. NULL for a hand
-- that must discard first. A bad hand is an error that names the cause.
CREATE MACRO tablebase_key(hand, players := 4) AS _answer('mahjong', (
    WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile))
    SELECT _found(_text, _cause, _key) FROM _hand_keys('_given', false)));

-- A row for each discard of a hand of 3n+2 tiles: `discard`, and the `key` in mahjong_tablebase of
-- the hand that it leaves.
CREATE MACRO tablebase_discards(hand, players := 4) AS TABLE
WITH _given AS (SELECT hand, '', players, '', (hand, players) AS _volatile WHERE _by_row(_volatile)),
_options AS MATERIALIZED (FROM _hand_keys('_given', true))
SELECT _tile_name(_discard) AS discard, _looked_up('mahjong', _key) AS key FROM _options;
