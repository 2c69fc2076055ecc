-- Stops the query with a message. A failing cast carries it, because DuckDB does not let WHERE
-- reuse the alias of an expression that calls error(). The message must depend on the row.
CREATE MACRO _refuse(message) AS ('handtables: ' || message)::TINYINT;

-- The hand, then what is wrong with it. NULL if there is no cause.
CREATE MACRO _refusal(hand, cause) AS CASE WHEN cause IS NOT NULL
    THEN '''' || left(hand, 120) || _if(length(hand) > 120, '...', '') || ''' ' || cause END;

-- Stops the query on a bad hand.
CREATE MACRO _refuse_hand(hand, cause) AS _refuse(_refusal(hand, cause));

-- What a macro's subquery finds: a value, or a refusal.
CREATE MACRO _found(hand, cause, value) AS {answer: value, refusal: _refusal(hand, cause)};

-- The value that was found, or its refusal. A subquery runs for every row, so refusing outside it
-- lets the caller's CASE skip bad hands.
CREATE MACRO _answer(found) AS list_transform([found], lambda _one: CASE
    WHEN _one.refusal IS NULL THEN _one.answer
    ELSE cast_to_type(_refuse(_one.refusal), _one.answer)
END)[1];

-- A stored call of the built-in if() cannot be read by DuckDB 1.4.
CREATE MACRO _if(condition, yes, no) AS CASE WHEN condition THEN yes ELSE no END;

-- Always true. Naming a macro's arguments in a WHERE makes DuckDB refuse a window function or an
-- unnest among them, which inside the macro's subquery would silently see one row.
CREATE MACRO _by_row(arguments) AS typeof(arguments) IS NOT NULL;
