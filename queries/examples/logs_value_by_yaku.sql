-- How often each yaku is in a win, and what those wins are worth. It needs --logs.
-- $players = 4: 3 or 4
WITH scored AS (
    SELECT han, points, yaku FROM wins JOIN distinct_games USING (game)
    WHERE players = $players::INTEGER AND yaku IS NOT NULL
)
SELECT split_part(named, ':', 1) AS yaku, count(*) AS wins,
    count(*) / (SELECT count(*) FROM scored) AS share,
    avg(han) AS mean_han, avg(points) AS mean_points
FROM (SELECT han, points, unnest(string_split(yaku, ' ')) AS named FROM scored)
GROUP BY 1
ORDER BY wins DESC, yaku;
