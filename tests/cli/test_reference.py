"""docs/commands.md is made from the commands. `make reference` writes it again."""

from pathlib import Path

from tests.cli.test_help import COMMANDS

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
COMMON = ("threads_dir", "tenant", "as_json")
OPENING = """# Commands

<!-- Made by `make reference` from each verb's declaration. Do not edit it. -->

Every command also takes `--threads-dir`, `--tenant` and `--json`. The library has a method for each
verb, with these arguments as keywords.
"""


def row(parameter):
    is_option = parameter.param_type_name == "option"
    names = parameter.opts + parameter.secondary_opts
    names = names if is_option else [(parameter.metavar or parameter.name).strip("[]").upper()]
    is_flag = is_option and parameter.is_flag
    default = "" if is_flag or parameter.default in (None, "") else f"`{parameter.default}`"
    cells = [", ".join(f"`{name}`" for name in names), parameter.help, default]
    return f"| {' | '.join(cells)} |"


def section(name, command):
    examples = [line.strip() for line in command.epilog.splitlines()[2:]]
    yield from (f"## {name}", "", command.help, "", "```sh", *examples, "```", "")
    if own := [each for each in command.params if each.name not in COMMON]:
        yield from ("| Argument | Means | Default |", "|---|---|---|", *map(row, own), "")


def reference():
    ours = {name: each for name, each in COMMANDS.items() if "baseline-graph" not in name}
    return "\n".join([OPENING, *(line for pair in ours.items() for line in section(*pair))])


def test_the_reference_is_current():
    assert PAGE.read_text() == reference(), "Run `make reference`."


if __name__ == "__main__":
    PAGE.write_text(reference())
