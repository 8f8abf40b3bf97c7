"""Files that earlier releases wrote, from the synthetic demo trace, must keep opening.

Never rewrite those in tests/stored. A new format version adds one.
"""

import pytest
from demo_trace import write_demo
from program import ROOT

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("file", sorted(STORED.glob("report.*.json")), ids=lambda file: file.name)
def test_a_stored_report_opens_whole(kerf, tmp_path, file):
    diff = kerf.data("diff", file, write_demo(tmp_path))
    assert diff["verdict"]["outcome"] == "unchanged"
    assert diff["causes"]["global_load"]["cycles_per_wave"]["before"] == 32 * 900
    assert diff["first_recommendation"]["rule"] == "vmem_prefetch"


@pytest.mark.parametrize("file", sorted(STORED.glob("fixture.*.json")), ids=lambda file: file.name)
def test_a_stored_fixture_opens_whole(kerf, tmp_path, file):
    check = kerf.data("fixture", "check", write_demo(tmp_path), "--fixture", file)
    assert [item["id"] for item in check["items"]] == ["capture", "time", "top_cause"]
