"""kerf doctor, on made-up machines."""

import pytest
from machine import Machine, install_stand_in


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def unmet(data):
    return [check["id"] for check in data["checks"] if not check["ok"]]


def test_a_ready_machine(kerf, machine):
    data = kerf.data("doctor", env=machine.env)
    assert (data["verdict"], data["blockers"], unmet(data)) == ("ready", [], [])
    assert data["gpu"] == {"arch": "gfx950", "cus": 256, "node": 2}
    assert data["rocprofv3"]["rocm_version"] == "7.2.0"


def test_a_bare_machine_is_told_what_to_install(kerf, machine):
    machine.profiler.unlink()
    machine.gpu.unlink()
    assert unmet(kerf.data("doctor", env=machine.env)) == ["rocprofv3", "gpu"]
    text = kerf.text("doctor", env=machine.env)
    assert "can analyze profiles" in text
    assert "Install ROCm 7" in text


@pytest.mark.parametrize(
    ("part", "check"), [("decoder", "trace_decoder"), ("driver", "gpu_access")]
)
def test_a_missing_part_blocks_capture(kerf, machine, part, check):
    getattr(machine, part).unlink()
    data = kerf.data("doctor", env=machine.env)
    assert (data["verdict"], unmet(data), len(data["blockers"])) == ("not-ready", [check], 1)


def test_an_old_or_broken_profiler(kerf, machine):
    old = machine.env | {"STAND_IN_RELEASE": "6"}
    assert unmet(kerf.data("doctor", env=old)) == ["thread_trace"]
    machine.profiler.write_text("#!/bin/sh\necho cannot find python3; exit 1\n")
    assert "cannot find python3" in kerf.data("doctor", env=machine.env)["blockers"][0]


def test_counters_and_clocks_only_limit_capture(kerf, machine):
    (machine.device / "pp_dpm_sclk").unlink()
    data = kerf.data("doctor", env=machine.env | {"STAND_IN_FAULT": "no_list"})
    assert (data["verdict"], unmet(data)) == ("ready", ["counters", "clocks"])


def test_a_gpu_that_is_not_there(kerf, machine):
    data = kerf.data("doctor", "--gpu", 1, env=machine.env)
    assert (data["gpu"], unmet(data)) == (None, ["gpu"])


@pytest.mark.parametrize(("version", "arch"), [(90010, "gfx90a"), (110501, "gfx1151")])
def test_the_drivers_version_number_names_the_architecture(kerf, machine, version, arch):
    machine.gpu.write_text(f"simd_count 8\ngfx_target_version {version}\n")
    assert kerf.data("doctor", env=machine.env)["gpu"]["arch"] == arch


def test_the_order_in_which_rocprofv3_is_looked_for(kerf, machine):
    def found(*flags):
        return kerf.data("doctor", *flags, env=machine.env)["rocprofv3"]["path"]

    assert found() == str(machine.profiler)
    on_path = install_stand_in(machine.root / "bin/rocprofv3")
    assert found() == str(on_path)
    machine.env["KERF_ROCPROFV3"] = str(install_stand_in(machine.root / "other"))
    assert found() == machine.env["KERF_ROCPROFV3"]
    assert found("--rocprofv3", machine.profiler) == str(machine.profiler)


def test_a_wrong_path_is_not_passed_over(kerf, machine):
    data = kerf.data("doctor", env=machine.env | {"KERF_ROCPROFV3": str(machine.root / "typo")})
    assert "KERF_ROCPROFV3 names" in data["blockers"][0]


def test_a_missing_compiler_is_named_and_blocks_no_capture(kerf, machine):
    def doctor(clang):
        data = kerf.data("doctor", env=machine.env | {"KERF_CLANG": clang})
        return data["verdict"], {each["id"]: each for each in data["compilers"]}["clang"]

    assert doctor("/bin/sh")[1]["ok"]
    verdict, clang = doctor("/no/clang")
    assert (verdict, clang["ok"]) == ("ready", False)
    assert "Install clang 22" in clang["remedy"]
