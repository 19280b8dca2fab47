"""A wheel holds all that the product needs, outside the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_an_installed_wheel_runs_the_main_job(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    home = tmp_path / "environment"
    venv.create(home)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    wheel = next(tmp_path.glob("dist/*.whl"))
    subprocess.run([*pip, "install", "--no-deps", "--no-index", wheel], check=True)
    # The dependencies are borrowed. A folder that is added this way brings no editable install.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(program, *arguments):
        return subprocess.check_output([home / "bin" / program, *arguments], text=True)

    where = "from threadgraph.storage.falkordb import templates; print(templates.FOLDER)"
    assert run("python", "-c", where).startswith(str(packages))
    run("threadgraph", "say", "api", "--title", "Cache", "--body", "The gateway uses Redis.")
    assert "Cache" in run("threadgraph", "search", "redis")
    run("threadgraph", "consolidate")
    assert "Redis" in run("threadgraph", "facts")
    assert "<script" in run("threadgraph", "export", "--format", "html")
