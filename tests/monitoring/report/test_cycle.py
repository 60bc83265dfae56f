"""The email, the report and the model card, in a real browser."""

import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import sync_playwright

from tests.workspaces import Site, customers, without_orchestration

HOSTILE = "</script><b>"


@pytest.fixture(scope="module")
def drifted(tmp_path_factory):
    """The hostile category matters to the model, and then becomes common."""

    def month(seed, share):
        frame = customers(seed, labelled=True)
        marked = (frame.index % 100 < share) | ((frame["Left"] == "Yes") & (frame.index % 2 == 0))
        return frame.assign(Region=frame["Region"].mask(marked, HOSTILE))

    with without_orchestration():
        site = Site.init(tmp_path_factory.mktemp("pages"), month(0, 10), retention={"carry": ["Surname"]})
        site.drop("2026-02", month(1, 50))
        return site, site.run()[-1]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def as_shown(message):
    page = message.get_body(("html",)).get_content()
    for part in message.walk():
        if name := part["Content-ID"]:
            page = page.replace(
                f"cid:{name[1:-1]}", f"data:image/png;base64,{b64encode(part.get_content()).decode()}"
            )
    return page


def pages(site, cycle):
    card = site.root / "data/store/models/v2/card.html"
    return {
        "email": as_shown(site.email(cycle)),
        "report": (site.root / cycle.report).read_text(),
        "card": card.read_text(),
    }


@pytest.mark.parametrize("width", [1200, 360])
@pytest.mark.parametrize("name", ["email", "report", "card"])
def test_pages_fit_load_nothing_and_keep_text_as_text(drifted, browser, name, width):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.route("**/*", lambda route: (requests.append(route.request.url), route.abort()))
    page.set_content(pages(*drifted)[name])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(
        "document.images.length && [...document.images].every(image => image.naturalWidth > 0)"
    )
    assert (requests, page.locator("script").count()) == ([], 0)
    assert name == "card" or HOSTILE in page.inner_text("body")


def test_no_customer_is_in_the_email_or_its_attachment(drifted):
    site, cycle = drifted
    message, listed = site.email(cycle), site.table(cycle.call_list)
    assert [part.get_filename() for part in message.iter_attachments()] == ["report.html"]
    texts = "".join(part.get_content() for part in message.walk() if part.get_content_maintype() == "text")
    assert listed["Surname"].str.startswith("Name").all()
    assert not any(value in texts for value in [*listed["customer_id"], *listed["Surname"]])
    assert site.text(cycle).index("call list") < site.text(cycle).index("What changed")


def test_cycle_email_settings_give_sender_subject_and_attachments(site):
    email = {"attach_call_list": True, "attach_evidently": True, "sender": "churn@bank.test"}
    site.set(email=email, workspace={"name": "North"}).drop("2026-02", customers(1))
    message = site.email(site.run()[0])
    attachments = [part.get_filename() for part in message.iter_attachments()]
    assert attachments == ["report.html", "evidently.html", "call_list.xlsx"]
    assert (message["From"], message["Subject"][-7:]) == ("Churnwatch <churn@bank.test>", "[North]")
