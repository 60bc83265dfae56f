"""The limits on a user's SQL: one SELECT, on the given tables, with the same result on any day."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import duckdb

from churnwatch.errors import Refused
from churnwatch.sources.tables import engine

_TABLE_FUNCTIONS = {"generate_series", "json_each", "json_tree", "range", "repeat", "unnest"}
_CLOCK_KEYWORDS = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}
_CLOCK_FUNCTIONS = _CLOCK_KEYWORDS | {
    *("ago", "now", "today", "current_localtime", "current_localtimestamp", "transaction_timestamp"),
    *("get_current_time", "get_current_timestamp", "pg_conf_load_time", "pg_postmaster_start_time"),
}
_RANDOM_FUNCTIONS = {"gen_random_uuid", "random", "uuid", "uuidv4", "uuidv7"}


def restrict_file_access(database: duckdb.DuckDBPyConnection, paths: Iterable[Path]) -> None:
    """Deny `database` every file but `paths`, and lock its configuration."""
    allowed = [form for path in paths for form in (str(path), engine.escape_glob(path))]
    database.execute("SET allowed_paths = ?", [allowed])
    database.execute("SET enable_external_access = false; SET lock_configuration = true")


def validate_query(database: duckdb.DuckDBPyConnection, query: str, table_names: Collection[str]) -> None:
    """Refuse a query that writes, reads anything but `table_names`, or uses the clock or random numbers."""
    if [statement.type for statement in database.extract_statements(query)] != [duckdb.StatementType.SELECT]:
        raise Refused("it must be a single SELECT statement.")
    [(syntax_tree,)] = database.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    nodes = list(_walk_nodes(json.loads(syntax_tree)))
    cte_names = [cte["key"] for node in nodes if "cte_map" in node for cte in node["cte_map"]["map"]]
    allowed = {name.lower() for name in (*table_names, *cte_names)}
    for node in nodes:
        if node.get("error") or node.get("type") == "SHOW_REF":
            raise Refused("it must be a single SELECT statement.")
        if (source := _get_source(node)) and source not in allowed:
            raise Refused(f"it reads {source}, and may read only the tables {', '.join(table_names)}.")
        if _reads_clock(node):
            raise Refused("it uses the current date or time. Use as_of(), which is the month-end.")
        if node.get("function_name") in _RANDOM_FUNCTIONS:
            raise Refused(f"it calls {node['function_name']}(), whose result differs on each run.")


def _walk_nodes(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from _walk_nodes(child)


def _get_source(node: dict[str, Any]) -> str | None:
    """Return the table, file or table function that a node reads. A generator such as `range` reads none."""
    if node.get("type") == "TABLE_FUNCTION":
        name = node["function"].get("function_name")
        return None if name in _TABLE_FUNCTIONS else f"{name}()"
    return node["table_name"].lower() if node.get("type") == "BASE_TABLE" else None


def _reads_clock(node: dict[str, Any]) -> bool:
    if node.get("class") == "COLUMN_REF":
        return node["column_names"][-1].lower() in _CLOCK_KEYWORDS
    if node.get("function_name") == "age":
        # With one argument, it counts from today. In `day.age()`, that argument is parsed as a schema.
        return len(node["arguments"]) + (node["schema"] not in ("", "main", "system")) < 2
    return node.get("function_name") in _CLOCK_FUNCTIONS or node.get("schema", "").lower() in _CLOCK_KEYWORDS
