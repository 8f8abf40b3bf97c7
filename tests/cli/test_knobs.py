"""Advice is worded for each language and GPU, and names only instructions that the GPU has."""

import json
import re
import shutil
import subprocess

import pytest
from kernels import LOAD, SHUFFLE, lgkmcnt, looped, plain, straight, vmcnt
from program import ROOT
from reports import advice
from trace_builder import write_bundle

CATALOG = json.loads((ROOT / "src/kerf/advise/knobs.json").read_text())
ARCHS = re.findall(r'\{"(gfx\w+)", kGfx', (ROOT / "src/kerf/target/gpus.cpp").read_text())
LANGUAGES = ["flydsl", "triton", "hip", "any"]


def entry_for(rule, language, arch):
    """The first entry that covers them, which is the one that kerf uses."""
    for entry in CATALOG["knobs"]:
        covers = arch.startswith(tuple(entry.get("archs", [""])))
        if (entry["rule"], entry["lang"]) == (rule, language) and covers:
            return entry
    pytest.fail(f"{rule} has no wording for {language} on '{arch}'")


def entries_used(rules, archs):
    return [entry_for(rule, lang, arch) for rule in rules for lang in LANGUAGES for arch in archs]


def assemble(arch, lines):
    """The assembler's complaints."""
    assert shutil.which("llvm-mc"), "llvm-mc is not on PATH: run the tests with ./dev test"
    command = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={arch}"]
    text = "\n".join(lines) + "\n"
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stderr


def test_every_rule_has_wording_and_every_wording_is_used(report):
    rules = [entry["rule"] for entry in report(plain())["rules"]]
    used = entries_used(rules, [*ARCHS, ""])
    assert {"gfx90a", "gfx950", "gfx1250"} <= set(ARCHS)
    assert all(entry["knob"] and entry["api"] and entry["code_change"] for entry in used)
    assert [entry for entry in CATALOG["knobs"] if entry not in used] == []


# LLVM no longer has these two early steppings of gfx942.
@pytest.mark.parametrize("arch", [arch for arch in ARCHS if arch not in ("gfx940", "gfx941")])
def test_the_instructions_behind_each_knob_assemble(arch):
    entries = entries_used({entry["rule"] for entry in CATALOG["knobs"]}, [arch])
    lines = sorted({line for entry in entries for line in entry.get("instructions", [])})
    assert lines and assemble(arch, lines) == ""


def test_the_assembler_refuses_another_gpus_instruction():
    assert "error" in assemble("gfx942", ["v_permlane32_swap_b32 v0, v1"])


@pytest.mark.parametrize(("arch", "named"), [("gfx950", True), ("gfx942", False), (None, False)])
def test_a_knob_is_worded_for_the_gpu(report, arch, named):
    found = advice(report(straight(SHUFFLE, lgkmcnt(200)), arch=arch))["shuffle_chain"]
    assert ("permlane32_swap" in found["api"]) == named


@pytest.mark.parametrize(
    ("source", "language"),
    [
        ("/src/kernel.hip", "hip"),
        ("/venv/flydsl/expr/arith.py", "flydsl"),
        ("/venv/triton/language/standard.py", "triton"),
        ("/cache/torchinductor_me/c7.py", "triton"),
        ("/src/kernel.py", "any"),
        (None, "any"),
    ],
)
def test_the_language_comes_from_the_source_files(report, source, language):
    trace = looped(LOAD, vmcnt(900))
    trace.source_file = source
    result = report(trace)
    assert (result["lang"], result["lang_version"]) == (
        language,
        CATALOG["checked_against"].get(language),
    )
    assert (
        advice(result)["vmem_prefetch"]["api"]
        == entry_for("vmem_prefetch", language, "gfx950")["api"]
    )


def test_an_import_outweighs_the_name_of_a_folder(report, tmp_path):
    (tmp_path / "kernel.py").write_text("import triton.language as tl\n")
    trace = plain()
    trace.source_file = "/flydsl-ports/kernel.py"
    assert report(trace)["lang"] == "flydsl"
    assert report(trace, None, "--source-root", tmp_path)["lang"] == "triton"


def test_lang_overrides_the_source_files(kerf, tmp_path):
    write_bundle(tmp_path, looped(LOAD, vmcnt(900)))
    result = kerf.data("report", tmp_path, "--lang", "Triton")
    assert "num_stages" in advice(result)["vmem_prefetch"]["api"]
    assert "flydsl" in kerf.error("report", tmp_path, "--lang", "cobol", status=2)["help"]
