-- How often a tile deals into a lone opponent's riichi, by whether it is suji. A tile is safe once
-- that player has discarded it, or anyone has since the riichi. It is suji when the tiles three
-- above and below it, where there are any, are safe. It needs --logs.
-- $players = 4: 3 or 4
WITH discarded AS (
    SELECT game, round, step, seat, riichi_seats, dealt_in, discard[2] AS suit,
        replace(discard[1], '0', '5')::INTEGER AS rank
    FROM positions JOIN distinct_games USING (game)
    WHERE players = $players::INTEGER
),
safe AS (
    SELECT game, round, r.seat AS declarer, suit, d.rank, min(step) AS since
    FROM discarded d JOIN round_seats r USING (game, round)
    WHERE riichi_turn IS NOT NULL AND (d.seat = r.seat OR contains(riichi_seats, r.seat::VARCHAR))
    GROUP BY ALL
),
risked AS (
    SELECT *, try_cast(riichi_seats AS INTEGER) AS declarer
    FROM discarded WHERE length(riichi_seats) = 1
),
judged AS (
    SELECT d.game, d.round, d.declarer, d.suit, d.rank, d.dealt_in,
        count(*) FILTER (s.rank = d.rank) > 0 AS is_safe,
        count(*) FILTER (abs(s.rank - d.rank) = 3) AS safe_sides
    FROM risked d
    LEFT JOIN safe s ON (s.game, s.round, s.declarer, s.suit) = (d.game, d.round, d.declarer, d.suit)
        AND s.since < d.step
    GROUP BY d.game, d.round, d.step, d.declarer, d.suit, d.rank, d.dealt_in
)
SELECT CASE WHEN suit = 'z' THEN 'honour' WHEN rank = 5 THEN '5'
        ELSE least(rank, 10 - rank) || ' or ' || greatest(rank, 10 - rank) END AS tile,
    CASE WHEN is_safe THEN 'safe'
        WHEN suit = 'z' OR safe_sides = 0 THEN 'not suji'
        WHEN rank BETWEEN 4 AND 6 AND safe_sides = 1 THEN 'half suji'
        ELSE 'suji' END AS status,
    count(*) AS discards,
    count(*) FILTER (dealt_in AND wins.seat IS NOT NULL) AS deal_ins,
    deal_ins / discards AS deal_in_rate
FROM judged LEFT JOIN wins ON (wins.game, wins.round, wins.seat) = (judged.game, judged.round, declarer)
GROUP BY 1, 2
ORDER BY tile, status;
