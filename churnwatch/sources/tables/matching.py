"""The SQL that finds which known events a new delivery repeats or restates.

It reads the views `known` and `delivered`, and creates the table `superseded` with those rows of `known`.
"""

MIN_RESTATED_EVENTS = 5  # on a day; fewer could be matched by late postings
MIN_OVERLAP_SHARE = 0.05  # a delivery that repeats less than this of the days it shares is no overlap
MAX_HOLDERS_PER_ID = 2  # the legs of a transfer
MIN_RENUMBERED_EVENTS = 30
MIN_RENUMBERED_SHARE = 0.9  # of the events on the days that two deliveries share

# Rows of either side that share an id or a day with the other side, and have no equal there under their id.
_UNMATCHED = """
    CREATE TEMP TABLE compared AS
    WITH known_rows AS MATERIALIZED (
        FROM known WHERE day IN (SELECT day FROM delivered) OR id IN (SELECT id FROM delivered)
    )
    SELECT *, false AS is_new FROM known_rows
    UNION ALL BY NAME
    SELECT *, true AS is_new FROM delivered
    WHERE day IN (SELECT day FROM known_rows) OR id IN (SELECT id FROM known_rows);

    CREATE TEMP TABLE unmatched AS
    FROM compared AS this ANTI JOIN compared AS other
    ON this.id = other.id AND this.is_new <> other.is_new
        AND (this.holder, this.day, this.amount, this.kind)
            IS NOT DISTINCT FROM (other.holder, other.day, other.amount, other.kind);
"""

# An export may give the same events new ids. Then the shared days are equal in everything else.
_RENUMBERING = f"""
    CREATE TEMP TABLE renumbering AS
    WITH contents AS (
        SELECT count_if(NOT is_new) AS known_count, count_if(is_new) AS new_count
        FROM unmatched WHERE id IS NOT NULL GROUP BY holder, day, amount, kind
        QUALIFY least(sum(known_count) OVER (PARTITION BY day), sum(new_count) OVER (PARTITION BY day)) > 0
    )
    SELECT coalesce(sum(least(known_count, new_count)), 0) >= greatest(
        {MIN_RENUMBERED_EVENTS}, {MIN_RENUMBERED_SHARE} * greatest(sum(known_count), sum(new_count))
    ) AS is_renumbered
    FROM contents;
"""

# An id with different content on the two sides is a restatement, unless the bank's counter starts again.
# Then most such ids change their holder or span several days, or most events change both day and amount.
_ID_REUSE = f"""
    CREATE TEMP TABLE collisions AS
    WITH sides AS (
        SELECT id, is_new, count(*) AS row_count, sum(amount) AS total,
            list(DISTINCT holder) AS holders, list(DISTINCT day) AS days, list(DISTINCT amount) AS amounts
        FROM unmatched AS this
        SEMI JOIN unmatched AS other ON this.id = other.id AND this.is_new <> other.is_new
        GROUP BY id, is_new
    )
    SELECT earlier.row_count + later.row_count AS row_count,
        (list_has_any(earlier.holders, later.holders) OR coalesce(earlier.total = -later.total, false))
            AND greatest(len(earlier.holders), len(later.holders)) <= {MAX_HOLDERS_PER_ID}
            AND greatest(len(earlier.days), len(later.days)) = 1 AS is_one_event,
        list_has_any(earlier.days, later.days) OR list_has_any(earlier.amounts, later.amounts) AS is_similar
    FROM sides AS earlier JOIN sides AS later USING (id) WHERE later.is_new AND NOT earlier.is_new;

    CREATE TEMP TABLE id_usage AS
    SELECT (FROM renumbering) OR coalesce(sum(if(is_one_event, -row_count, row_count)), 0) > 0
        OR count(*) FILTER (NOT is_similar)
            > greatest(1, least((SELECT count(*) FROM known), (SELECT count(*) FROM delivered)) / 2)
        AS is_reused,
        EXISTS (
            SELECT 1 FROM (SELECT *, false AS is_new FROM known UNION ALL SELECT *, true FROM delivered)
            WHERE EXISTS (FROM collisions) GROUP BY id, holder, kind, is_new HAVING count(id) > 1
        ) AS has_multiple_lines
    FROM collisions;
"""

# A restatement keeps the kind or the amount. Where an id can have several lines of one kind, such as a
# payment and its fee, a line with another day and another amount is one more line.
_BY_ID = """
    CREATE TEMP TABLE restated AS
    SELECT row_key, is_new FROM unmatched, id_usage WHERE id IS NOT NULL AND NOT is_reused
    WINDOW same_kind AS (PARTITION BY id, holder, kind, if(has_multiple_lines, day, NULL)),
        same_amount AS (PARTITION BY id, holder, amount)
    QUALIFY count_if(NOT is_new) OVER same_kind BETWEEN 1 AND count_if(is_new) OVER same_kind
        OR count_if(NOT is_new) OVER same_amount BETWEEN 1 AND count_if(is_new) OVER same_amount;
"""

# Without a usable id, the second of two equal payments is told from the first by its number among them.
_BY_CONTENT = f"""
    CREATE TEMP TABLE distinct_events AS
    WITH remaining AS (
        SELECT unmatched.*, id IS NULL OR is_reused AS lacks_id
        FROM unmatched ANTI JOIN restated USING (row_key, is_new), id_usage
    ),
    numbered AS MATERIALIZED (
        SELECT row_key, is_new, day, lacks_id,
            row_number() OVER (PARTITION BY holder, day, amount, kind, is_new ORDER BY lacks_id DESC, id)
                <= if(lacks_id, count_if(is_new) OVER equal, count_if(is_new AND lacks_id) OVER equal)
                AS is_repeated,
            sum(if(is_new, 1, -1)) OVER (PARTITION BY holder, day) AS added_count
        FROM remaining WINDOW equal AS (PARTITION BY holder, day, amount, kind)
    ),
    days AS (
        SELECT day, count_if(NOT is_new) AS known_count, count_if(is_new) AS new_count,
            count_if(NOT is_new AND is_repeated) AS repeated_count,
            known_count >= {MIN_RESTATED_EVENTS} AND min(added_count) >= 0 AS is_restated
        FROM numbered GROUP BY day
    ),
    months AS (
        SELECT last_day(day) AS month,
            sum(repeated_count) >= {MIN_OVERLAP_SHARE} * sum(least(known_count, new_count)) AS is_overlap
        FROM days GROUP BY month
    )
    SELECT row_key FROM numbered JOIN days USING (day) JOIN months ON month = last_day(day)
    WHERE NOT is_new AND NOT ((is_restated AND lacks_id) OR (is_overlap AND is_repeated));
"""

_SUPERSEDED = """
    CREATE TEMP TABLE superseded AS
    SELECT row_key, last_day(day) AS month
    FROM compared ANTI JOIN distinct_events USING (row_key) WHERE NOT is_new
"""

FIND_SUPERSEDED = _UNMATCHED + _RENUMBERING + _ID_REUSE + _BY_ID + _BY_CONTENT + _SUPERSEDED
