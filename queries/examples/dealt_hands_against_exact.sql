-- A file of dealt hands against the exact distribution. A z_score beyond about 3 is suspicious.
-- $file: a CSV file with a header and a column of mpsz hands
-- $column = hand: that column's name
-- $players = 4: 3 or 4
WITH dealt AS (
    SELECT length(regexp_replace(hand, '\[.*?\]|\D', '', 'g')) AS tiles,
        shanten(hand, players := $players::INTEGER) AS shanten
    FROM (
        SELECT COLUMNS(lambda name: lower(trim(name)) = lower($column)) AS hand
        FROM read_csv($file, header = true, all_varchar = true, null_padding = true, strict_mode = false))
    WHERE trim(hand) != ''
),
observed AS (SELECT tiles, shanten, count(*) AS observed FROM dealt GROUP BY ALL),
sizes AS (SELECT tiles, sum(observed) AS hands FROM observed GROUP BY ALL)
SELECT tiles, shanten, coalesce(observed, 0) AS observed, hands * probability AS expected,
    (coalesce(observed, 0) - expected) / nullif(sqrt(expected * (1 - probability)), 0) AS z_score
FROM mahjong_shanten_distribution
JOIN sizes USING (tiles)
LEFT JOIN observed USING (tiles, shanten)
WHERE players = $players::INTEGER AND form = 'any'
ORDER BY tiles, shanten;
