import json
import ssl
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from churnwatch.settings.params import Settings
from churnwatch.workspace import Workspace
from monitoring.mail.message import new_message
from monitoring.mail.outbox import post, send_waiting
from tests.smtp_server import Mailbox, OAuthMailbox, free_port, smtp_server

BOTH = ("team@bank.test", "data@bank.test")


def posted(root, name="letter", attachment=b"", **email):
    workspace = Workspace(root, Settings(email=email))
    message = new_message(name, "Text\n.\n.5%", name, workspace.settings.email, BOTH)
    if attachment:
        message.add_attachment(attachment, maintype="text", subtype="csv", filename="list.csv")
    post(workspace, name, message, BOTH)
    return workspace


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, and a function that makes this process trust it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return context, lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))


def subjects(smtp):
    return [message["Subject"].split()[0] for message in smtp.messages]


def test_mail_is_kept_while_the_server_is_down_and_then_goes_once(tmp_path):
    port = free_port()
    workspace = posted(tmp_path, **Mailbox(port).settings)
    assert "could not be sent" in send_waiting(workspace)[0]
    with smtp_server(port) as smtp:
        assert send_waiting(workspace) == send_waiting(posted(tmp_path, **smtp.settings)) == []
    assert smtp.recipients == [list(BOTH)]


def test_a_refused_recipient_is_named_and_gets_it_later_alone(tmp_path, smtp):
    workspace = posted(tmp_path, **smtp.settings)
    smtp.refused.add("data@bank.test")
    assert "for data@bank.test (code 550)" in send_waiting(workspace)[0]
    smtp.refused.clear()
    send_waiting(workspace)
    assert smtp.recipients == [["team@bank.test"], ["data@bank.test"]]


def test_setting_a_server_later_does_not_send_the_backlog(tmp_path, smtp):
    posted(tmp_path, to=BOTH)
    assert send_waiting(Workspace(tmp_path, Settings(email=smtp.settings))) == []
    assert smtp.messages == []


@pytest.mark.parametrize("security", ["none", "starttls"])
def test_a_password_is_never_sent_without_tls(tmp_path, monkeypatch, security):
    monkeypatch.setenv("SMTP_PASSWORD", "hunter2")
    logins = []
    with smtp_server(auth_require_tls=False, authenticator=lambda *seen: logins.append(seen)) as smtp:
        (problem,) = send_waiting(posted(tmp_path, **smtp.settings, security=security))
    assert "TLS" in problem
    assert logins == smtp.messages == []


@pytest.mark.parametrize(("security", "option"), [("starttls", "tls_context"), ("tls", "ssl_context")])
def test_the_certificate_is_verified_before_logging_in(tmp_path, monkeypatch, tls, security, option):
    (context, trust), passwords = tls, []
    monkeypatch.setenv("SMTP_PASSWORD", "hunter2")
    monkeypatch.setenv("SMTP_USER", "robot")

    def authenticator(server, session, envelope, mechanism, login):
        passwords.append((login.login, login.password))
        return AuthResult(success=True)

    with smtp_server(authenticator=authenticator, auth_require_tls=False, **{option: context}) as smtp:
        workspace = posted(tmp_path, **smtp.settings, security=security)
        assert "certificate verify failed" in send_waiting(workspace)[0]
        assert passwords == []
        trust()
        assert send_waiting(workspace) == []
    assert (passwords, len(smtp.messages)) == ([(b"robot", b"hunter2")], 1)


def test_the_subject_names_the_workspace_and_the_text_arrives_as_written(tmp_path, smtp):
    send_waiting(posted(tmp_path / "Köln", **smtp.settings))
    assert smtp.messages[0]["Subject"] == "letter [Köln]"
    assert smtp.messages[0].get_content().splitlines() == ["Text", ".", ".5%"]


@pytest.mark.parametrize(("patience", "problems"), [(30, 0), (0.5, 1)])
def test_a_slow_answer_repeats_nothing_and_holds_up_nothing(tmp_path, smtp, monkeypatch, patience, problems):
    monkeypatch.setattr("monitoring.mail.smtp.TIMEOUT_SECONDS", 1)
    monkeypatch.setattr("monitoring.mail.smtp.ANSWER_SECONDS", patience)
    smtp.troubles = [1.5]
    posted(tmp_path, "slow", **smtp.settings)
    workspace = posted(tmp_path, "next", **smtp.settings)
    assert len(send_waiting(workspace)) == problems
    assert send_waiting(workspace) == []
    assert subjects(smtp) == ["slow", "next"]


def test_a_server_that_hangs_up_for_an_answer_gets_one_more_try(tmp_path, smtp):
    smtp.troubles = ["hang up", 0, "hang up"]
    posted(tmp_path, "cut", **smtp.settings)
    workspace = posted(tmp_path, "next", **smtp.settings)
    assert [len(send_waiting(workspace)) for _ in range(3)] == [1, 1, 0]
    assert subjects(smtp) == ["cut", "next", "cut"]


def test_an_oversized_message_goes_as_text_and_holds_up_nothing(tmp_path):
    with smtp_server(data_size_limit=5000) as smtp:
        posted(tmp_path, "large", b"x" * 9000, **smtp.settings)
        workspace = posted(tmp_path, "next", **smtp.settings)
        assert "too large" in send_waiting(workspace)[0]
        assert send_waiting(workspace) == []
    assert subjects(smtp) == ["large", "next"]
    assert "large.eml" in smtp.messages[0].get_content()
    assert "Text" in smtp.messages[0].get_content()


def test_a_deleted_message_holds_up_nothing(tmp_path, smtp):
    posted(tmp_path, "gone", **smtp.settings)
    workspace = posted(tmp_path, "next", **smtp.settings)
    (workspace.store / "mail" / "gone.eml").unlink()
    assert [len(send_waiting(workspace)) for _ in range(2)] == [1, 0]
    assert subjects(smtp) == ["next"]


@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
def test_a_login_need_not_be_ascii(tmp_path, monkeypatch, tls, lacking):
    context, trust = tls
    trust()
    monkeypatch.setenv("SMTP_USER", "jürgen")
    monkeypatch.setenv("SMTP_PASSWORD", "wröng")

    def authenticator(server, session, envelope, mechanism, login):
        return AuthResult(success=login == ("jürgen".encode(), "paßwort€".encode()), handled=False)

    with smtp_server(
        authenticator=authenticator, tls_context=context, auth_exclude_mechanism=[lacking]
    ) as smtp:
        workspace = posted(tmp_path, **smtp.settings)
        assert "answered 535" in send_waiting(workspace)[0]
        monkeypatch.setenv("SMTP_PASSWORD", "paßwort€")
        assert send_waiting(workspace) == []
    assert len(smtp.messages) == 1


@pytest.fixture
def tokens(tls, monkeypatch):
    """A token endpoint on loopback, which knows one secret."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(200 if server.form["client_secret"] == "the-secret" else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"access_token": server.token, "echo": server.form}).encode())

    context, trust = tls
    trust()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("refresh_token", "grant"),
    [
        ("", {"grant_type": "client_credentials", "scope": "https://outlook.office365.com/.default"}),
        ("", {"grant_type": "client_credentials", "scope": "national-cloud/.default"}),
        ("kept", {"grant_type": "refresh_token", "refresh_token": "kept"}),
    ],
    ids=["Microsoft", "national cloud", "Google"],
)
def test_oauth(tmp_path, monkeypatch, tls, tokens, refresh_token, grant):
    monkeypatch.setenv("SMTP_REFRESH_TOKEN", refresh_token)
    oauth = {"token_url": f"https://127.0.0.1:{tokens.server_port}/token", "client_id": "bank"}
    oauth["scope"] = "national-cloud/.default" if "national" in grant.get("scope", "") else None
    with smtp_server(kind=OAuthMailbox, tls_context=tls[0]) as smtp:
        workspace = posted(tmp_path, **smtp.settings, **oauth)
        for secret, tokens.token, cause in [
            ("", "", "SMTP_CLIENT_SECRET is not"),
            ("marker", "", "answered 401"),
            ("the-secret", "marker", "answered 535"),
        ]:
            monkeypatch.setenv("SMTP_CLIENT_SECRET", secret)
            (problem,) = send_waiting(workspace)
            assert cause in problem
            assert "marker" not in problem
        tokens.token = "the-token"
        assert send_waiting(workspace) == []
    assert len(smtp.messages) == 1
    assert tokens.form == {"client_id": "bank", "client_secret": "the-secret"} | grant


def test_send_waiting_all_recipients_refused_sends_later(tmp_path, smtp):
    smtp.refused = set(BOTH)
    workspace = posted(tmp_path, **smtp.settings)
    assert (len(send_waiting(workspace)), smtp.messages) == (2, [])
    smtp.refused = set()
    assert (send_waiting(workspace), smtp.recipients) == ([], [list(BOTH)])
