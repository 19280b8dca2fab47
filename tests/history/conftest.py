from tests.sources.conftest import project as project
