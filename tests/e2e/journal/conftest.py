import pytest

from support import journal_node


@pytest.fixture
def journal(tmp_path):
    return journal_node.Journal(tmp_path / "journal")


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    with journal_node.sshd(tmp_path_factory.mktemp("sshd")) as variables:
        yield variables
