-- Stops the query with a message. A failing cast carries it, because DuckDB does not let WHERE
-- reuse the alias of an expression that calls error(). The message must depend on the row.
CREATE MACRO _refuse(message) AS ('handtables: ' || message)::TINYINT;

-- Stops the query on a bad hand: the hand, then what is wrong with it.
CREATE MACRO _refuse_hand(hand, cause) AS
    _refuse('''' || left(hand, 120) || _if(length(hand) > 120, '...', '') || ''' ' || cause);

-- A stored call of the built-in if() cannot be read by DuckDB 1.4.
CREATE MACRO _if(condition, yes, no) AS CASE WHEN condition THEN yes ELSE no END;
