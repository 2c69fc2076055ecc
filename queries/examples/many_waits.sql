-- Ready one-suit hands of 13 tiles with many waits.
-- $waits = 7: the fewest waits to list
SELECT pattern, accepted_kinds AS waits, accepted_tiles, ukeire, deals
FROM mahjong_one_suit_hands
WHERE tiles = 13 AND shanten = 0 AND accepted_kinds >= $waits::INTEGER
ORDER BY waits DESC, ukeire DESC, pattern;
