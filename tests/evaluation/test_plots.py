"""Charts as SVG, PNG and PDF files."""

from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

from ceskevety_tui.packs.locations import get_sample_path


@pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the extra [plots]")
def test_plots_are_written_in_each_format_with_literal_labels(run_cli, write_file, tmp_path):
    source = write_file(get_sample_path("en").read_bytes(), "a$b^$<c>.tsv")
    assert "exact %" in run_cli("evaluate", source, "-m", "syntactic,ngram", "--plot", "p.svg").stdout
    texts = set(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert {"a$b^$<c>.tsv: 40 sentences", "syntactic", "ngram", "100K", "≥10"} <= texts
    for name, magic_bytes in (("p.png", b"\x89PNG"), ("p.pdf", b"%PDF")):
        run_cli("evaluate", source, "-m", "ngram", "-o", name)
        assert (tmp_path / name).read_bytes().startswith(magic_bytes)
    assert "end the name in .svg" in run_cli("evaluate", source, "--plot", "p.jpg", expected_status=1).stderr
