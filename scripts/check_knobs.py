"""Checks each API that the knob catalog names against the installed Triton and FlyDSL.

Usage: PYTHON scripts/check_knobs.py [CATALOG], where PYTHON has both packages and torch.
Every word that looks like code must name something there, and every call must fit its signature.
"""

import ast
import dataclasses
import inspect
import json
import re
import sys
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

CATALOG = Path(__file__).resolve().parent.parent / "src/kerf/advise/knobs.json"
NAME = re.compile(r"(?<![\w.])\.?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")
# Placeholders such as BLOCK_K and pid_m, and words of prose that look like code.
NOT_API = re.compile(r"[A-Z0-9_]+s?|(pid|num)_[mn]|s_nop|sched_|FlyDSL")


def members(*holders: Any) -> dict[str, Any]:
    return {name: getattr(holder, name, None) for holder in holders for name in dir(holder)}


def parameters(*functions: Any) -> dict[str, Any]:
    return {name: None for each in functions for name in inspect.signature(each).parameters}


def triton_names() -> dict[str, Any]:
    """What a word may mean when it is not qualified."""
    tl = import_module("triton.language")
    options = import_module("triton.backends.amd.compiler").HIPOptions
    compiler = inspect.getsource(import_module("triton.compiler.compiler"))
    backend = inspect.getsource(import_module("triton.backends.amd.compiler"))
    # A compiled kernel gets these as it is built and loaded, so only the source shows them.
    attributes = re.findall(r"self\.(\w+)(?=[\w., ]* = )", compiler)
    fields = [f"metadata.{name}" for name in re.findall(r'metadata\["(\w+)"\] = ', backend)]
    return (
        dict.fromkeys([*attributes, *fields, *(each.name for each in dataclasses.fields(options))])
        | parameters(tl.load, tl.range)
        | members(import_module("triton.experimental.gluon.language"))
        | {"tl": tl}
    )


def flydsl_names() -> dict[str, Any]:
    fx, flyc = import_module("flydsl.expr"), import_module("flydsl.compiler")
    launch = import_module("flydsl.compiler.kernel_function").KernelLauncher.launch
    rewriter = import_module("flydsl.compiler.ast_rewriter")
    backend = inspect.getsource(import_module("flydsl.compiler.backends.rocm"))
    return (
        dict.fromkeys(re.findall(r'hints\.get\("(\w+)"', backend))
        | parameters(rewriter.InsertEmptyYieldForSCFFor.scf_range, fx.copy, flyc.kernel, launch)
        | members(fx.gpu, fx.rocdl, fx)
        | {"fx": fx, "flyc": flyc, ".launch": launch.__get__(object())}
        | {"range": rewriter.InsertEmptyYieldForSCFFor.scf_range}
        | {"Config": import_module("flydsl.autotune").Config}
    )


def mentions(text: str) -> Iterator[tuple[str, str | None]]:
    """Each word that looks like code, with its arguments if it is called."""
    for match in NAME.finditer(text):
        name, rest = match[0], text[match.end() :]
        is_code = re.search(r"[_.]|[a-z][A-Z]", name) or rest.startswith(("(", "="))
        if rest.startswith("("):
            depths = (rest[:end].count("(") - rest[:end].count(")") for end in range(1, 999))
            yield name, rest[1 : next(at for at, depth in enumerate(depths) if depth == 0)]
        elif is_code and not NOT_API.fullmatch(name):
            yield name, None


def resolve(name: str, names: dict[str, Any]) -> Any:
    if name in names:
        return names[name]
    first, *rest = name.split(".")
    found = names[first]
    for part in rest:
        found = getattr(found, part)
    return found


def check_call(function: Any, arguments: str) -> None:
    """Raises TypeError if the function cannot take them."""
    call = ast.parse("f(" + re.sub(r"=(?=,|$)", "=...", arguments) + ")", mode="eval").body
    assert isinstance(call, ast.Call)
    given = [each for each in call.args if ast.unparse(each) != "..."]
    signature = inspect.signature(getattr(function, "fn", function))
    bind = signature.bind_partial if "..." in arguments else signature.bind
    keywords = dict.fromkeys(str(each.arg) for each in call.keywords)
    bind(*given, **keywords)


def main(catalog_file: Path) -> int:
    catalog = json.loads(catalog_file.read_text())
    problems = []
    for language, names in (("triton", triton_names()), ("flydsl", flydsl_names())):
        version, stated = metadata.version(language), catalog["checked_against"][language]
        if version != stated:
            problems.append(f"{language}: the catalog says {stated}, and {version} is installed")
        entries = [entry for entry in catalog["knobs"] if entry["lang"] == language]
        texts = [entry[key] for entry in entries for key in ("api", "code_change")]
        found = {mention for text in texts for mention in mentions(text)}
        for name, arguments in sorted(found, key=str):
            try:
                target = resolve(name, names)
                if arguments is not None:
                    check_call(target, arguments)
            except (KeyError, AttributeError):
                problems.append(f"{language}: {name} does not exist")
            except TypeError as error:
                problems.append(f"{language}: {name}({arguments}): {error}")
        calls = sum(arguments is not None for _, arguments in found)
        print(f"{language} {version}: {len(dict(found))} names and {calls} calls checked")
    print("\n".join(problems) or "All exist.")
    return 1 if problems else 0


if __name__ == "__main__":
    # Reading fx.block_idx.x builds an operation, which needs somewhere to go.
    ir = import_module("flydsl._mlir.ir")
    with ir.Context(), ir.Location.unknown(), ir.InsertionPoint(ir.Module.create().body):
        sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else CATALOG))
