"""The pages of real profiles, in Chromium."""

import re

import pytest
from nvidia_pairs import sample
from profile_pages import data_of, sections, selected, waves_of, write_page

OF_A_TRACE = {"cycles", "roofline", "code", "waves", "occupancy"}


def try_page(browser, report, page):
    """Follows each link from the advice, and gives the page's sections."""
    browser.open(page, width=400, dark=True)
    assert not browser.overflows()
    browser.open(page)
    assert browser.text("header p") == " ".join(report["headline"].split())
    drawn = browser.run("return document.getElementById('sections').innerHTML")
    assert not [
        word for word in ("NaN", "undefined", "Infinity", ">null<", ">false<") if word in drawn
    ]
    for link in browser.all("#advice .place")[:4]:
        text = link.text.split(" ", 1)[1].removesuffix("...")
        browser.click(link)
        assert " ".join(selected(browser).split()).startswith(text)
    return set(sections(browser))


@pytest.mark.parametrize("name", ["preshuffle_gemm", "pa_mqa_logits_fp4", "topk_gating_softmax"])
def test_traces(browser, kerf, real_traces, tmp_path, name):
    shown = try_page(browser, *write_page(kerf, tmp_path, real_traces / name))
    assert shown >= OF_A_TRACE | {"advice"}


def test_softmax_has_all_its_waves_in_under_5_megabytes(browser, kerf, real_traces, tmp_path):
    report, page = write_page(kerf, tmp_path, real_traces / "softmax")
    assert page.stat().st_size < 5e6
    assert len(waves_of(data_of(page))) == 2056
    assert try_page(browser, report, page) >= OF_A_TRACE


def test_the_roofline_agrees_with_the_text(browser, kerf, real_traces, real_counters, tmp_path):
    report, page = write_page(kerf, tmp_path / "a", real_counters / "indirect/before")
    assert report["headline"].startswith("Compute-bound")
    assert "of the arithmetic roof" in browser.open(page).text("#roofline")
    page = write_page(kerf, tmp_path / "b", real_traces / "pa")[1]
    said = browser.open(page).text("#roofline")
    (uncached,) = re.findall(r"to (\d+%) \(by how much of it a cache serves", said)
    assert f"at most {uncached} of the memory roof" in said
    assert f"would be at about {uncached}" in said
    assert "over all traced waves it is" in browser.text("#advice")


def test_an_optimal_kernel_is_at_its_roof_with_no_advice(browser, kerf, real_traces, tmp_path):
    shown = try_page(browser, *write_page(kerf, tmp_path, real_traces / "vec_add"))
    assert "advice" not in shown
    assert "at its roof" in browser.text("header .stats")


def test_a_failed_check_comes_first_and_withholds_the_roofline(
    browser, kerf, real_traces, tmp_path
):
    shown = try_page(browser, *write_page(kerf, tmp_path, real_traces / "mla_decode"))
    assert sections(browser)[0] == "doubts"
    assert not shown & {"advice", "roofline"}
    assert "The roofline is unknown: the evidence failed the check" in browser.text("#missing")


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("vcopy/MI200", {"roofline", "occupancy"}, {"cycles", "code", "waves"}),
        ("accumulate/before", {"roofline", "kernels"}, {"code", "waves"}),
        ("gfx1151", {"kernels"}, {"code", "waves"}),
        ("pc-sampling", {"cycles", "code"}, {"roofline", "waves"}),
    ],
)
def test_counters_and_samples(browser, kerf, real_counters, tmp_path, name, present, absent):
    report, page = write_page(kerf, tmp_path, real_counters / name)
    shown = try_page(browser, report, page)
    assert shown >= present | {"missing"} and not shown & absent
    assert "WaveCanvas" not in page.read_text()


@pytest.mark.parametrize("name", ["sgemm/1-shared-tiles", "tensor-core"])
def test_nvidia_pages(browser, kerf, real_ncu_pages, tmp_path, name):
    shown = try_page(browser, *write_page(kerf, tmp_path, real_ncu_pages / name))
    assert shown >= OF_A_TRACE - {"waves"}


def test_an_nvidia_report_brings_its_source(browser, kerf, ncu, tmp_path):
    written = write_page(kerf, tmp_path, sample("transposeCoalesced.ncu-rep"), "--ncu", ncu)
    try_page(browser, *written)
    browser.click("#advice .place")
    assert "tile[" in selected(browser, "source")
