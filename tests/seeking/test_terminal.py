"""What the commands take from a pipe, and how they print a long list."""

import pytest
from typer.testing import CliRunner

from cli.output import table
from cli.seek.main import app
from shortlist.engine.errors import Invalid


@pytest.mark.parametrize("command", ["add -", "reply an-id"])
def test_piped_text_in_another_encoding_is_refused_and_not_garbled(command, tmp_path):
    typed = "A cook for Café Müller, at £30,000 a year, with lunch on every day".encode("cp1252")
    with pytest.raises(Invalid, match="not UTF-8"):
        folder = {"SHORTLIST_DATA_DIR": str(tmp_path)}
        CliRunner().invoke(app, command, input=typed, env=folder, catch_exceptions=False)


def test_a_long_table_has_a_line_for_each_row_and_no_terminal_codes(capsys):
    table(("Id", "Title", "Fit"), [(n, "Head\ncook\x1b[2J", None) for n in range(1000)])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 1001
    assert lines[:2] == ["Id    Title           Fit", "0     Head cook [2J"]
