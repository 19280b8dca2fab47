"""Requests generated from the OpenAPI document, valid and not."""

import subprocess
import sys
from pathlib import Path

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_schemathesis_finds_no_500_and_no_reply_outside_the_document(server, token, tmp_path):
    server.post("say", token, topic="0", body="The API uses Redis. See src/app.py.", entry_id="0")
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {token}", "--checks", CHECKS),
            *("--phases", "fuzzing", "--max-examples", "6", "--seed", "2", "--no-shrink"),
            *("--generation-database", "none", "--suppress-health-check", "all"),
            *("--generation-with-security-parameters", "false", "--request-timeout", "120"),
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert server.get("stats", token)["entries"] > 1
