-- The return of a bet with no draw, in plain SQL. A hand whose own line is missing is paid by the
-- best one that it makes. As it stands, it prices Trips.
-- $pays = royal_flush=51 straight_flush=41 four_of_a_kind=31 full_house=9 flush=8 straight=5 three_of_a_kind=4: lines of poker_made_lines, each with its pay for 1
-- $cards = 7: the cards dealt
-- $deck = standard: a deck of poker_decks
WITH dealt AS (
    SELECT string_split(own_lines, ' ') AS own, string_split(other_lines, ' ') AS others, combinations
    FROM poker_made_lines WHERE deck = $deck AND cards = $cards::INTEGER
),
pays AS (
    SELECT CASE
            WHEN count(*) OVER (PARTITION BY split_part(pair, '=', 1)) > 1
                THEN error('the line of ' || pair || ' is listed twice')
            WHEN split_part(pair, '=', 1) IN (SELECT unnest(own) FROM dealt) THEN split_part(pair, '=', 1)
            ELSE error('poker_made_lines has no line ' || pair || ' for this deck and these cards')
        END AS line,
        split_part(pair, '=', 2)::DOUBLE AS pay
    FROM unnest(regexp_extract_all(lower($pays), '[^\s,;]+')) pairs(pair)
),
hand_pays AS (
    SELECT combinations, coalesce(
        (SELECT arg_min(pay, list_position(own, line)) FROM pays WHERE list_contains(own, line)),
        (SELECT max(pay) FROM pays WHERE list_contains(others, line)),
        0) AS pay
    FROM dealt
)
SELECT false AS draw, sum(combinations * pay) AS paid, sum(combinations) AS hands,
    paid / hands AS expected_return, 1 - expected_return AS house_edge,
    sum(combinations * (pay > 0)::INTEGER) / hands AS hit_rate,
    sum(combinations * pay * pay) / hands - expected_return ^ 2 AS variance
FROM hand_pays;
