from tests.graph.conftest import project as project
from tests.graph.conftest import run as run
