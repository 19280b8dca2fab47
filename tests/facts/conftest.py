from tests.enrich.conftest import server as server
from tests.sources.conftest import project as project
