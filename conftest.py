"""What the examples in docstrings take as given."""

import pytest


@pytest.fixture(autouse=True)
def examples(request, doctest_namespace):
    """`bank` is a workspace's folder, and `customers` a table like its extracts."""
    if isinstance(request.node, pytest.DoctestItem) and any(
        "open(bank)" in example.source for example in request.node.dtest.examples
    ):
        from churnwatch import Workspace
        from tests.workspaces import customers

        site = request.getfixturevalue("live_site")
        doctest_namespace.update(Workspace=Workspace, bank=site.root, customers=customers(1, 50))


@pytest.fixture(scope="session")
def live_site(tmp_path_factory):
    from tests.workspaces import Site, customers, without_orchestration

    with without_orchestration():
        site = Site.init(tmp_path_factory.mktemp("live"), customers(0, labelled=True))
        site.run()
    return site
