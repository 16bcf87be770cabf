from tests.seeking.conftest import boards, only_loopback  # noqa: F401
