-- A file of dealt hands against the exact distribution. A z_score beyond about 3 is suspicious.
-- $file: a file of hands, in any format and notation that `annotate` reads; or a pattern, such as logs/*.csv
-- $column = hand: the hands' column
-- $players = 4: 3 or 4
WITH dealt AS (
    SELECT length(regexp_replace(split_part(mpsz, ' ', 1), '\D', '', 'g')) AS tiles,
        shanten(mpsz, players := $players::INTEGER) AS shanten
    FROM file_hands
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
