import pytest

from morval_site.hosting.folder import temporary_folder


@pytest.fixture
def data_dir():
    """Unlike tmp_path, a folder that PostgreSQL's account can enter when the tests run as root."""
    with temporary_folder() as folder:
        yield folder
