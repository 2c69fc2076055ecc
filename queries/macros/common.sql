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

-- Macros read each table through a view `_name`, which a user's table or CTE of the table's name
-- does not affect. Only a temporary one would, so this is true or stops the query.
CREATE MACRO _has_our_tables(game) AS (
    SELECT count(_refuse('your temporary ' || _name || ' hides a table that the macros read. Rename it.')) = 0
    FROM (
        SELECT lower(table_name) AS _name FROM duckdb_tables() WHERE temporary
        UNION ALL SELECT lower(view_name) FROM duckdb_views() WHERE temporary AND NOT internal)
    WHERE starts_with(_name, game)
        AND '_' || _name IN (SELECT _o.name FROM _handtables_objects _o WHERE _o.kind = 'VIEW'));

-- A value that was looked up in a game's tables.
CREATE MACRO _looked_up(game, value) AS CASE WHEN _has_our_tables(game) THEN value END;

-- The value that was found, or its refusal. A subquery runs for every row, so refusing outside it
-- lets the caller's CASE skip bad hands. HAVING would take `_one.answer` for a column.
CREATE MACRO _answer(game, found) AS list_transform([_looked_up(game, found)], lambda _one: CASE
    WHEN _one['refusal'] IS NULL THEN _one['answer']
    ELSE cast_to_type(_refuse(_one['refusal']), _one['answer'])
END)[1];

-- A sorted list, whatever the connection's default_order.
CREATE MACRO _in_order(items) AS list_sort(items, 'ASC');

-- A stored call of the built-in if() cannot be read by DuckDB 1.4.
CREATE MACRO _if(condition, yes, no) AS CASE WHEN condition THEN yes ELSE no END;

-- Always true. Naming the alias of a macro's arguments in a WHERE makes DuckDB refuse a window
-- function, an unnest or a volatile function among them. Inside the macro's subquery, those would
-- silently see one row.
CREATE MACRO _by_row(arguments) AS typeof(arguments) IS NOT NULL;

-- The release of handtables that made this database.
CREATE MACRO handtables_version() AS $VERSION;
