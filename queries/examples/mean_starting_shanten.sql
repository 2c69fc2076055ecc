-- The mean shanten of a starting hand, for each game and hand size.
SELECT players, tiles, sum(shanten * deals::HUGEINT) / sum(deals) AS mean_shanten
FROM mahjong_shanten_distribution
WHERE form = 'any' AND tiles >= 13
GROUP BY ALL
ORDER BY players DESC, tiles;
