from tests.encounters.board.conftest import field, laid  # noqa: F401
