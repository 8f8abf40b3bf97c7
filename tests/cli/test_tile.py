"""kerf tile: the shape decides the tile, and nothing estimated passes as more."""

import json

import pytest


@pytest.fixture
def plan(kerf):
    def run(shape, *more, arch="MI300X"):
        return kerf.data("tile", "--shape", shape, "--arch", arch, *more)

    return run


@pytest.fixture
def judge(plan):
    def run(shape, bm, bn, bk, *more, **how):
        return plan(shape, "--bm", bm, "--bn", bn, "--bk", bk, *more, **how)["evaluated"]

    return run


def test_a_large_square_gets_a_large_tile_on_the_compute_side(plan):
    data = plan("8192,8192,8192", arch="MI350X")
    best = data["recommended"]
    assert best == data["candidates"][0]
    assert best["tile"] == {"BM": 256, "BN": 256, "BK": 64, "buffers": 2, "split_k": 1}
    assert (best["regime"], best["time"]["bottleneck"]) == ("compute-bound", "matrix")
    times = [candidate["time"]["total_us"] for candidate in data["candidates"]]
    assert len(times) == 5
    assert times == sorted(times)


def test_a_skinny_m_gets_a_flat_tile_on_the_memory_side(plan):
    best = plan("1,8192,8192")["recommended"]
    assert best["tile"]["BM"] == 16
    assert best["regime"] == "memory-bound"
    assert best["time"]["memory_us"] == pytest.approx(8192 * 8192 * 2 / (0.8 * 5.3e6), rel=0.01)


def test_a_small_grid_splits_a_long_k(plan):
    best = plan("128,128,65536")["recommended"]
    unsplit = plan("128,128,65536", "--split-k", 1)["recommended"]
    assert best["tile"]["split_k"] > 1
    assert best["time"]["reduction_us"] > 0
    assert best["grid"]["fill_pct"] > unsplit["grid"]["fill_pct"]
    assert best["time"]["total_us"] < unsplit["time"]["total_us"] / 2


def test_a_short_k_gets_a_shallow_tile(plan, judge):
    assert {each["tile"]["BK"] for each in plan("4096,4096,16")["candidates"]} == {16}
    assert judge("4096,4096,16", 128, 128, 64)["grid"]["padding_pct"] == 75


def test_a_ragged_edge_is_padded(judge):
    grid = judge("129,128,128", 128, 128, 32)["grid"]
    assert (grid["total_tiles"], grid["padding_pct"]) == (2, 49.6)


def test_one_row_more_costs_a_whole_round(judge):
    even = judge("4864,4096,4096", 256, 256, 32)
    ragged = judge("4865,4096,4096", 256, 256, 32)
    assert even["grid"]["tail_verdict"] == "saturated"
    assert (ragged["grid"]["full_waves"], ragged["grid"]["tail_tiles"]) == (1, 16)
    assert ragged["grid"]["tail_verdict"] == "tail-underfill-47pct"
    assert ragged["time"]["busiest_cu_us"] == pytest.approx(2 * even["time"]["busiest_cu_us"], 1e-3)


def test_the_output_is_charged_once(judge):
    shallow, deep = (judge("4096,4096,4096", 128, 128, bk) for bk in (16, 64))
    once = 2 * 128 * 128 * 4096 / (256 * 4096 * 2 + 128 * 128 * 2)
    assert shallow["ai_tile"] == deep["ai_tile"] == round(once, 2)


def test_resources_and_occupancy(judge):
    tile = judge("4096,4096,4096", 128, 128, 32)
    assert tile["lds_bytes"] == (128 + 128) * 32 * 2 * 2
    assert tile["vgpr_per_thread_est"] == 64 + 16 + 16 + 16
    assert (tile["waves_per_simd_by_vgpr"], tile["lds_wgs_per_cu"]) == (4, 2)
    assert (tile["waves_per_cu"], tile["binding_limiter"]) == (8, "LDS")
    assert tile["grid"]["tail_verdict"] == "tail-underfill-16pct"


def test_lds_is_rounded_to_the_granule(judge):
    tile = judge("4096,4096,4096", 128, 128, 32, arch="MI350X")
    assert (tile["lds_bytes"], tile["lds_wgs_per_cu"]) == (33280, 4)


@pytest.mark.parametrize(
    ("sizes", "arch", "limiter"),
    [
        ((256, 256, 64), "MI300X", "LDS (overflow)"),
        ((512, 256, 32), "MI350X", "VGPR (overflow)"),
        ((128, 128, 128), "7900 XTX", "LDS (overflow)"),
        ((256, 256, 16), "7900 XTX", "VGPR (overflow)"),
    ],
)
def test_a_tile_that_does_not_fit_has_no_time(plan, sizes, arch, limiter):
    bm, bn, bk = sizes
    data = plan("4096,4096,4096", "--bm", bm, "--bn", bn, "--bk", bk, arch=arch)
    assert (data["evaluated"]["time"], data["evaluated"]["binding_limiter"]) == (None, limiter)
    assert "unknown" in data["facts"]["/evaluated/time"]
    assert "does not fit" in data["headline"]


def test_a_fixed_size_is_kept(plan):
    data = plan("4096,4096,4096", "--bn", 96, "--buffers", 3)
    assert "evaluated" not in data
    assert {(c["tile"]["BN"], c["tile"]["buffers"]) for c in data["candidates"]} == {(96, 3)}


@pytest.mark.parametrize(
    ("arch", "dtype", "tflops"),
    [("MI300X", "bf16", 1307.4), ("MI355X", "fp8", 5033.2), ("MI250X", "fp16", 191.5)],
)
def test_peaks_are_the_vendors_and_no_tile_passes_them(plan, arch, dtype, tflops):
    data = plan("16384,16384,16384", "--dtype", dtype, arch=arch)
    assert data["soc"]["peak_mfma_gflops"] == pytest.approx(tflops * 1e3, rel=1e-3)
    assert tflops / 2 < data["recommended"]["time"]["tflops"] < tflops


@pytest.mark.parametrize(
    "shape", ["1,1,1", "2147483647,1,1", "1,1,2147483647", "17,33,65", "400000,400000,400000"]
)
@pytest.mark.parametrize(
    ("arch", "dtype"), [("gfx90a", "fp64"), ("gfx950", "fp6"), ("gfx1201", "i8")]
)
def test_extreme_shapes_get_a_tile_that_fits_or_are_too_large(kerf, shape, arch, dtype):
    words = ("tile", "--shape", shape, "--arch", arch, "--dtype", dtype)
    if (shape, dtype) == ("400000,400000,400000", "fp64"):
        assert "1 TiB" in kerf.error(*words, status=2)["message"]
    else:
        assert all(each["wgs_per_cu"] >= 1 for each in kerf.data(*words)["candidates"])


def test_everything_is_labelled_estimated(kerf, plan):
    facts = plan("512,512,512")["facts"]
    for pointer in ("/recommended", "/candidates/4", "/grid"):
        assert facts[pointer]["kind"] == "estimated"
    assert all(fact.get("kind") != "measured" for fact in facts.values())
    text = kerf.text("tile", "--shape", "512,512,512", "--arch", "MI300X")
    assert "Every figure is estimated" in text
    assert "Assumed" not in text


@pytest.mark.parametrize(
    ("arch", "product", "other"),
    [("gfx90a", "MI250X", "MI210"), ("gfx942", "MI300X", "MI325X"), ("gfx950", "MI350X", "MI355X")],
)
def test_an_architecture_alone_names_the_product_it_assumes(kerf, plan, arch, product, other):
    words = ("tile", "--shape", "1000,2000,3000", "--arch", arch)
    envelope = kerf.envelope(*words)
    (warning,) = envelope["warnings"]
    assert f"Assumed {product}" in warning
    assert f"--arch {other}" in warning
    assert warning in kerf.text(*words)
    assert envelope["data"]["soc"]["assumed_product"] == product
    named = plan("1000,2000,3000", arch=product)
    assert named["soc"]["assumed_product"] is None
    assert named["candidates"] == envelope["data"]["candidates"]


def test_a_missing_k_is_unknown_and_the_assumption_is_stated(plan):
    data = plan("128,128")
    assert data["shape"]["K"] is None
    assert "Assumed K = 4096" in data["assumptions"][0]
    assert {each["tile"]["split_k"] for each in data["candidates"]} == {1}


@pytest.mark.parametrize(
    "words",
    [
        ["640x512x96"],
        ["640X512X96"],
        ["640\u00d7512\u00d796"],
        [" (640, 512, 96) "],
        ["640 512 96"],
        ["K=96, M = 640, n=512"],
        ["640", "x", "512", "x", "96"],
        ["640,", "512,", "96"],
    ],
)
def test_shapes_as_people_type_them(kerf, words):
    data = kerf.data(
        "tile", "hgemm", "--arch", "mi300x", "--shape", *words, "--dtype", "torch.half"
    )
    assert data["shape"] == {"M": 640, "N": 512, "K": 96, "dtype": "fp16", "out_dtype": "fp16"}
    assert data["kernel"] == "hgemm"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"--shape": None}, "--shape is required"),
        ({"--shape": "4096"}, "2 or 3 sizes"),
        ({"--shape": "8,64,64,64"}, "2 or 3 sizes"),
        ({"--shape": "64,0,64"}, "0 is not a whole number from 1"),
        ({"--shape": "64,-1,64"}, "-1 is not"),
        ({"--shape": "64,1.5,64"}, "1.5 is not"),
        ({"--shape": "64,64," + "9" * 40}, "is not a whole number"),
        ({"--shape": "4,096x64"}, "thousands separators"),
        ({"--shape": "M=1,M=2"}, "twice"),
        ({"--shape": "M=1,K=2"}, "both M and N"),
        ({"--shape": "2147483647,2147483647,2147483647"}, "1 TiB"),
        ({"--arch": None}, "--arch is required"),
        ({"--arch": "gfx999"}, "not in kerf's GPU table"),
        ({"--arch": "gfx1030"}, "no matrix instructions"),
        ({"--arch": "gfx1102"}, "no gfx1102 product"),
        ({"--dtype": "fp4"}, "the matrix unit of gfx942 lacks"),
        ({"--dtype": "tf32", "--arch": "gfx950"}, "the matrix unit of gfx950 lacks"),
        ({"--dtype": "int32"}, "lacks"),
        ({"--out-dtype": "fp12"}, "--out-dtype fp12: unknown type"),
        ({"--bm": "100"}, "multiple of 16"),
        ({"--buffers": "0"}, "from 1 to 8"),
        ({"--split-k": "65"}, "from 1 to 64"),
        ({"--bm": "4096"}, "no tile of the given sizes fits"),
    ],
)
def test_bad_options_name_their_cause(kerf, options, cause):
    given = {"--shape": "64,64,64", "--arch": "gfx942"} | options
    words = [f"{name}={value}" for name, value in given.items() if value is not None]
    error = kerf.error("tile", *words, status=2)
    assert cause in error["message"]
    assert error["help"]


@pytest.mark.parametrize("flag", ["--out", "--bundle"])
def test_writes_tile_json(plan, tmp_path, flag):
    data = plan("512,512,512", flag, tmp_path / "new")
    assert json.loads((tmp_path / "new" / "tile.json").read_text()) == data
