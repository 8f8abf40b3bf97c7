"""Compiles OpenCL kernels for AMD GPUs with clang alone, and keeps what clang says of them."""

import re
import subprocess

REMARKS = {
    "TotalSGPRs": "sgprs",
    "VGPRs": "vgprs",
    "AGPRs": "agprs",
    "ScratchSize [bytes/lane]": "scratch",
    "Occupancy [waves/SIMD]": "occupancy",
    "SGPRs Spill": "sgpr_spills",
    "VGPRs Spill": "vgpr_spills",
    "LDS Size [bytes/block]": "lds",
}


def compile_kernels(folder, source, arch, *flags):
    """Gives the code object's path, and clang's resource remarks by kernel."""
    path = folder / "kernels.cl"
    path.write_text("#define ID __builtin_amdgcn_workitem_id_x()\n" + source)
    out = folder / f"{arch}.o"
    command = ["clang", "-target", "amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-O2", "-c"]
    command += ["-cl-no-stdinc", "-fno-caret-diagnostics"]
    command += ["-Rpass-analysis=kernel-resource-usage", *flags, path, "-o", out]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    remarks = {}
    for name, value in re.findall(r"remark: +(.+?): (\w+) \[-Rpass", result.stderr):
        if name == "Function Name":
            kernel = remarks[value] = {}
        elif name in REMARKS:
            kernel[REMARKS[name]] = int(value)
    return out, remarks


def sized(name, *, threads=256, vgprs=4, sgprs=8, lds=0, fixed=True):
    """A kernel that takes just these resources. Unless `fixed`, `threads` is only a bound."""
    size = f"reqd_work_group_size({threads}, 1, 1)"
    if not fixed:
        size = f"amdgpu_flat_work_group_size(1, {threads})"
    body = f'__asm volatile("" ::: "v{vgprs - 1}", "s{sgprs - 1}");'
    if lds:
        body += f" volatile __local char tile[{lds}]; tile[ID] = 1;"
    return f"__kernel __attribute__(({size})) void {name}() {{ {body} }}\n"


def assembled(name, instructions):
    """A kernel of these instructions, one on each line, followed by s_endpgm."""
    text = "\\n".join(line.strip() for line in instructions.strip().splitlines())
    return f'__kernel void {name}() {{ __asm volatile("{text}"); }}\n'


def by_name(data):
    return {kernel["name"]: kernel for kernel in data["kernels"]}


def suggested(data, name):
    return {found["kind"]: found for found in data["suggestions"] if found["function"] == name}
