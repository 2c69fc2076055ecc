-- The return of a pay table of your own with a draw, in plain SQL: copy this query and change `pays`.
-- As it stands, it prices Jacks or Better.
-- $royal_flush = 800: the pay of a royal flush
-- $full_house = 8: the pay of a full house
-- $flush = 5: the pay of a flush
WITH game(deck) AS (VALUES ('standard')),
pays(line, pay) AS (
    VALUES
        ('royal_flush', $royal_flush::DOUBLE),
        ('straight_flush', 50),
        ('four_of_a_kind', 25),
        ('full_house', $full_house::DOUBLE),
        ('flush', $flush::DOUBLE),
        ('straight', 4),
        ('three_of_a_kind', 3),
        ('two_pair', 2),
        ('jacks_or_better', 1)
),
-- What the hands of each outcome get from the best other line that they make.
other_pays AS (
    SELECT outcome, min(pay) AS least, max(pay) AS most
    FROM (
        SELECT outcome, (
            SELECT coalesce(max(pay), 0) FROM pays
            WHERE list_contains(string_split(other_lines, ' '), pays.line)) AS pay
        FROM poker_draw_lines JOIN game USING (deck) JOIN poker_made_lines USING (deck)
        WHERE cards = 5 AND line != 'nothing' AND list_contains(string_split(own_lines, ' '), line))
    GROUP BY outcome
),
-- Each outcome takes the pay of the finest line that covers it, or else that other one.
outcome_pays AS (
    SELECT outcome, CASE
        WHEN count(pay) > 0 THEN arg_min(pay, generality)
        WHEN min(least) = max(most) THEN max(most)
        ELSE error('the line ' || outcome || ' is missing, and the draw tables cannot tell which '
            || 'other one pays. Add it, or use handtables paytable.')
    END AS pay
    FROM poker_draw_lines JOIN game USING (deck) JOIN other_pays USING (outcome)
    LEFT JOIN pays USING (line)
    GROUP BY outcome
),
outcome_counts AS (
    FROM (FROM poker_draw_vectors SEMI JOIN game USING (deck))
    UNPIVOT (ways FOR outcome IN (COLUMNS(* EXCLUDE (vector, deck, drawn, draws))))
),
vector_values AS (
    SELECT vector, sum(ways * pay) / draws AS expected_value
    FROM outcome_counts JOIN outcome_pays USING (outcome)
    GROUP BY vector, draws
),
best_holds AS (
    SELECT deal, max(expected_value) AS expected_value
    FROM poker_draw_holds JOIN vector_values USING (vector)
    GROUP BY deal
)
SELECT fsum(weight * expected_value) / sum(weight) AS expected_return
FROM best_holds JOIN poker_draw_deals USING (deal);
