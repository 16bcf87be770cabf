from tests.hiring.pages.conftest import outsider, rita, served  # noqa: F401
