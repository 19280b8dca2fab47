from tests.enrich.conftest import server as server
