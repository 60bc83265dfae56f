"""Access to the bank's databases, with timeouts, and with no error that quotes a password or a customer."""

import math
import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event, Thread

import sqlalchemy
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

from churnwatch.errors import Refused
from churnwatch.runtime.database_timeouts import DatabaseTimeoutError, get_timeouts

CONNECT_SECONDS = 30
CANCEL_SECONDS = 5

_MYSQL_LOCK_TIMEOUT = "set session lock_wait_timeout = {seconds}, innodb_lock_wait_timeout = {seconds}"
LOCK_TIMEOUT_STATEMENTS = {
    # A shorter timeout from the URL or the role stays.
    "postgresql": "select set_config(name, '{milliseconds}', true) from pg_settings "
    "where name = 'lock_timeout' and setting::int not between 1 and {milliseconds}",
    "sqlite": "pragma busy_timeout = {milliseconds}",
    "mysql": _MYSQL_LOCK_TIMEOUT,
    "mariadb": _MYSQL_LOCK_TIMEOUT,
    "mssql": "set lock_timeout {milliseconds}",
}
LOCK_TIMEOUT_CODES = ("55P03", "SQLITE_BUSY", 1205, 1222)  # PostgreSQL, SQLite, MySQL, SQL Server
QUERY_CANCELED_CODE = "57014"


def with_database[R](
    variable: str, work: Callable[[sqlalchemy.Connection], R], subject: str, failure: str
) -> R:
    """Run `work` on the database whose URL is in `variable`, and roll back whatever it doesn't commit.

    `subject` names the work in a timeout's message. `failure` is the message for any other database error.
    """
    if not os.environ.get(variable):
        raise Refused(f"There is no database to use: set {variable} to its SQLAlchemy URL.")
    session, timeout = _Session(variable, subject, failure), get_timeouts().query_timeout_seconds
    # No driver-independent call interrupts a blocked read, so the wait is for a thread that can be abandoned.
    future = _start_daemon(lambda: session.run(work))
    try:
        if wait([future], timeout).done:
            return future.result()
    finally:
        if not future.done():
            _start_daemon(session.cancel)
            wait([future], CANCEL_SECONDS)
    raise DatabaseTimeoutError(
        f"{subject} timed out: the database did not finish within {timeout:g} seconds. Check that it answers "
        "and that no table is locked, or raise compute.query_timeout_seconds."
    )


class _Session:
    """One connection, which another thread can cancel."""

    def __init__(self, variable: str, subject: str, failure: str) -> None:
        self.variable, self.subject, self.failure = variable, subject, failure
        self.lock_timeout = get_timeouts().lock_timeout_seconds
        self.cancelled = Event()
        self.driver_connection: object = None

    def run[R](self, work: Callable[[sqlalchemy.Connection], R]) -> R:
        """Connect and run `work`. Every database error is raised as a `Refused` without its text."""
        variable = self.variable
        problem = (
            f"{variable} is not a SQLAlchemy URL. Its form is postgresql+psycopg://user:password@host/db."
        )
        try:
            engine = self._create_engine()
            problem = f"Can't connect to the database. Check that it is up, and the login in {variable}."
            with engine.connect() as connection:
                problem, self.driver_connection = self.failure, connection.connection.driver_connection
                self._set_lock_timeout(connection)
                try:
                    return work(connection)
                except engine.dialect.loaded_dbapi.Error as error:  # from work with the driver itself
                    refusal = self._translate_error(error, problem)
        except ImportError, NoSuchModuleError:
            refusal = Refused(
                f"The driver that {variable} names isn't installed. Install it, or name another."
            )
        except DBAPIError as error:
            refusal = self._translate_error(error.orig or error, problem)
        except SQLAlchemyError, ValueError:
            refusal = Refused(problem)
        raise refusal  # outside the handler, so that nothing is chained to it

    def cancel(self) -> None:
        """Prevent further statements and the commit, and stop the running statement if the driver can."""
        self.cancelled.set()
        for method_name in ("cancel_safe", "cancel", "interrupt"):
            if method := getattr(self.driver_connection, method_name, None):
                method()
                return

    def _create_engine(self) -> sqlalchemy.Engine:
        url = sqlalchemy.make_url(os.environ[self.variable].strip())
        if url.get_backend_name() == "postgresql" and url.get_driver_name().startswith("psycopg"):
            url = url.set(query={"connect_timeout": str(CONNECT_SECONDS), **url.query})
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        for event_name in ("before_cursor_execute", "after_cursor_execute", "commit"):
            sqlalchemy.event.listen(engine, event_name, self._raise_if_cancelled)
        return engine

    def _raise_if_cancelled(self, *_: object) -> None:
        if self.cancelled.is_set():
            raise DatabaseTimeoutError

    def _set_lock_timeout(self, connection: sqlalchemy.Connection) -> None:
        if statement := LOCK_TIMEOUT_STATEMENTS.get(connection.dialect.name):
            seconds, milliseconds = math.ceil(self.lock_timeout), math.ceil(self.lock_timeout * 1000)
            try:
                connection.exec_driver_sql(
                    statement.format(seconds=seconds, milliseconds=milliseconds)
                ).close()
            except DBAPIError:  # a compatible server may lack the parameter; the query timeout still applies
                connection.rollback()

    def _translate_error(self, error: BaseException, problem: str) -> Refused:
        codes = [getattr(error, name, None) for name in ("sqlstate", "pgcode", "sqlite_errorname")]
        if any(code in LOCK_TIMEOUT_CODES for code in (*codes, *error.args[:1])):
            return DatabaseTimeoutError(
                f"{self.subject} timed out waiting for a lock that another database session holds. End that "
                f"session's transaction, or raise compute.lock_timeout_seconds from {self.lock_timeout:g}."
            )
        if QUERY_CANCELED_CODE in codes:
            return DatabaseTimeoutError(
                f"{self.subject} timed out or was cancelled on the server. Check its statement_timeout."
            )
        if type(error).__name__ == "ConnectionTimeout":
            return DatabaseTimeoutError(
                f"{self.subject} timed out while connecting. Check that the database is up, or raise "
                f"connect_timeout in {self.variable}."
            )
        return Refused(f"{problem} The driver's error is {type(error).__name__}.")


def _start_daemon[R](function: Callable[[], R]) -> Future[R]:
    """Run `function` in a thread that, unlike an executor's, does not delay the process's exit."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
