"""The knowledge commands, as a person types them."""

from tests.facts import riptide_files
from threadgraph.results import recall_format


def test_from_an_episode_to_a_retraction(cold_cli):
    cli = cold_cli
    record = cli("remember", "-", "--outcome", "success", stdin=b"The kiosk uses `pg`.").stdout
    assert cli("consolidate", "--tenant", "default").stdout == (
        " consolidated tenant=default\n"
        "   scanned 1 records (1 episodic)\n"
        "   knowledge graph: 1 facts; wrote 1 semantic record(s); pruned 0\n"
    )
    assert cli("alias", "pg", "Postgres").stdout == "Postgres (1 fact; also pg)\n"
    assert cli("entities").stdout == "kiosk (1 fact)\nPostgres (1 fact; also pg)\n"
    listing = cli("facts", "kiosk", "--quotes").stdout
    assert listing.startswith("kiosk uses Postgres  (1 source, ")
    assert listing.endswith(f" {record.strip()}: The kiosk uses `pg`.\n")
    assert recall_format.without_recalled(listing).strip() == ""
    retracted = cli("retract", "The", "kiosk", "uses", "pg").stdout
    assert retracted.endswith(", retracted)\n")


def test_riptide_s_folder_on_the_command_line(cold_cli, tmp_path):
    folder = riptide_files.write_tenant(tmp_path / "data")
    report = cold_cli.json("consolidate", "--data-dir", "data")
    assert (report["records_scanned"], report["episodic_scanned"]) == (8, 3)
    (folder / "memory.json").write_text("[{")
    assert "memory.json:1" in cold_cli("consolidate", "--data-dir", "data", expect=1).stderr
