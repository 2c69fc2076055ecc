-- The chance to win that each player gives up against the tablebase's best discard, while nobody is
-- in riichi. It needs --logs and the tablebase, and counts the sizes and turns that are built.
-- $players = 4: 3 or 4
WITH played AS (
    SELECT game, round, step, name, turn, hand, replace(discard, '0', '5') AS made
    FROM positions JOIN seats USING (game, seat) JOIN distinct_games USING (game)
    WHERE hand IS NOT NULL AND NOT in_riichi AND riichi_seats = '' AND players = $players::INTEGER
),
options AS MATERIALIZED (
    SELECT game, round, step, name, turn, key, discard = made AS is_made
    FROM played, tablebase_discards(hand, players := $players::INTEGER)
),
compared AS (
    SELECT name, (max(win) - max(win) FILTER (is_made))::DOUBLE AS given_up
    FROM mahjong_tablebase JOIN options USING (turn, key)
    WHERE players = $players::INTEGER
    GROUP BY game, round, step, name
)
SELECT name, count(*) AS discards, avg((given_up = 0)::INTEGER) AS best_rate,
    avg(given_up) AS mean_chance_given_up
FROM compared
GROUP BY name
ORDER BY discards DESC, name;
