"""Runs kerf, and holds every JSON answer to its schema."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KERF_BUILD_DIR", ROOT / "build")).resolve()


@cache
def validator(name):
    """`name` is as in a document's `schema` member: kerf.report.v1."""
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    shared = json.loads((ROOT / "schemas" / "kerf.common.v1.schema.json").read_text())
    # Inlined, because the way to resolve a reference differs between jsonschema's releases.
    schema["$defs"] = shared["$defs"] | schema.get("$defs", {})
    text = json.dumps(schema).replace("kerf.common.v1.schema.json#", "#")
    return jsonschema.Draft202012Validator(json.loads(text))


class Kerf:
    path = BUILD / "bin" / "kerf"

    def run(self, *words, env=None, cwd=None):
        return subprocess.run(
            [self.path, *map(str, words)],
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            cwd=cwd,
            timeout=120,
            check=False,
        )

    def text(self, *words, status=0, **how):
        """Standard output, with lines unwrapped."""
        result = self.run(*words, **how)
        assert result.returncode == status, result.stdout + result.stderr
        return " ".join(result.stdout.split())

    def envelope(self, *words, status=0, **how):
        result = self.run("--json", *words, **how)
        assert result.returncode == status, result.stdout[:2000] + result.stderr
        envelope = json.loads(result.stdout)
        validator("kerf.envelope.v1").validate(envelope)
        return envelope

    def data(self, *words, **how):
        data = self.envelope(*words, **how)["data"]
        validator(data["schema"]).validate(data)
        return data

    def error(self, *words, status, **how):
        error = self.envelope(*words, status=status, **how)["error"]
        assert error["exitCode"] == status
        return error
