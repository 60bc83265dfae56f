import ssl
from threading import Thread

import httpx
import pytest
import trustme

from churnwatch.errors import Refused
from churnwatch.serving.app import create_app
from churnwatch.serving.live import Live
from churnwatch.serving.server import configure, listen


def test_configure_certificate_serves_https(live_site, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "api.pem")
    server = configure(create_app(Live(live_site.workspace), "sesame"), tmp_path / "api.pem")
    with listen("127.0.0.1", 0) as listener:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}/customers/1"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        response = httpx.get(
            url, headers={"Authorization": "Bearer sesame"}, verify=context, trust_env=False, timeout=60
        )
        server.should_exit = True
        thread.join()
    assert (response.json()["customer_id"], response.headers["Cache-Control"]) == ("00000001", "no-store")


def test_configure_invalid_certificate_is_refused(live_site, tmp_path):
    (tmp_path / "api.pem").write_text("not a certificate")
    with pytest.raises(Refused, match="must be a PEM file"):
        configure(create_app(Live(live_site.workspace), "sesame"), tmp_path / "api.pem")
