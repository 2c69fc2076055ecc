-- The chance that the dealer's first 14 tiles are a complete hand.
-- $players = 4: 3 or 4
SELECT deals, all_deals, probability, 1 / probability AS one_in
FROM (
    SELECT *, sum(deals) OVER () AS all_deals
    FROM mahjong_shanten_distribution
    WHERE players = $players::INTEGER AND tiles = 14 AND form = 'any')
WHERE shanten = -1;
