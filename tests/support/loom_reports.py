"""Builds Loom compile reports for gfx1151: wave32, 4 SIMDs, pools of 1536/24 and 131072/1024."""

import json

MISSING = object()


def table(rows):
    if not rows:
        return {"count": 0}
    return {"count": len(rows), "rows": [{"index": i} | row for i, row in enumerate(rows)]}


def entry(name="attention", threads=384, vgprs=237, lds=61952, tiers=(6, 7), limiting=2, **more):
    return {
        "function": name,
        "code_byte_count": 9000,
        "local_memory_bytes": lds,
        "private_memory_bytes": 0,
        "allocation_spill_count": 0,
        "workload": {"workgroup_size": {"flat": threads}},
        "target_resources": {
            "scalar": {"final": {"register_count": 78}},
            "vector": {"final": {"register_count": vgprs}},
            "subgroup_size": 32,
            "max_subgroups_per_simd": 16,
            "occupancy_percent": tiers[0] * 100 // 16,
            "residency": {
                "best_tier": 16,
                "current_tier": tiers[0],
                "next_better_tier": tiers[1],
                "limiting_resource_count": limiting,
            },
        },
    } | more


def constraints(name="attention", vgpr=(237, 6, 21), lds=(61952, 6, 18944), slots=15):
    """`vgpr` and `lds` are the usage, its own tier, and the cut if it limits."""

    def pooled(resource, unit, scope, pool, granule, usage):
        units, tier, cut = usage
        row = {
            "function": name,
            "name": f"amdgpu.{resource}",
            "kind": "unconstrained_resource" if resource == "sgpr" else "pooled_resource",
            "unit": unit,
            "allocation_scope": scope,
            "pool_units": pool,
            "allocation_granularity": granule,
            "units": units,
            "independent_tier": tier,
            "limiting": cut is not None,
        }
        return row | ({"reduction_units_to_next_better_tier": cut} if cut else {})

    fixed = {"function": name, "name": "amdgpu.workgroup_slots", "kind": "fixed_limit"}
    return [
        pooled("sgpr", "registers", "subgroup", 2048, 128, (78, 16, None)),
        pooled("vgpr", "registers", "subgroup", 1536, 24, vgpr),
        pooled("lds", "bytes", "workgroup", 131072, 1024, lds),
        fixed | {"independent_tier": slots, "limiting": False},
    ]


def wait(name="attention", counter="lds", reason="amdgpu.ssa_use", **counts):
    summary = {"action_count": 12, "full_drain_count": 3} | counts
    return {"function": name, "counter": counter, "reason": reason, "summary": summary}


def bank_group(name="attention", conflicted=4, extra=24):
    return {
        "function": name,
        "source_root": "k_tile",
        "model": {"evidence": "silicon-calibrated-vendor-model", "packet_bytes": 16},
        "summary": {
            "modeled_packet_count": 8,
            "unmodeled_packet_count": 1,
            "exact_packet_count": 6,
            "structural": {
                "conflicted_packet_count": conflicted,
                "required_round_count": 32 + extra,
                "uncontended_round_count": 32,
                "extra_round_count": extra,
            },
        },
    }


def report(entries=None, rows=None, waits=None, groups=None):
    groups = [bank_group(), bank_group(conflicted=0, extra=0)] if groups is None else groups
    expansion = {
        "function": "attention",
        "source_op": "vector.reduce",
        "selection": "plan",
        "selected_op_count": 2,
        "emitted_low_op_count": 40,
    }
    return {
        "kind": "loom.compile_report",
        "schema_version": 0,
        "mode": "details",
        "status": {"code": 0, "name": "OK"},
        "backend": "amdgpu-hal",
        "target_family": "amdgpu",
        "target_key": "gfx1151",
        "entries": table([entry()] if entries is None else entries),
        "residency_constraints": table(constraints() if rows is None else rows),
        "wait_reason_summary_rows": table([wait()] if waits is None else waits),
        "source_low": {
            "selection_summaries": table([expansion]),
            "memory": {"bank_service_group_count": len(groups), "bank_service_groups": groups},
        },
    }


def wrapped(document, **keys):
    wrapper = {"compiler": "c0ffee", "target": "gfx1151", "processor_mode": "default"}
    return wrapper | {"document": document} | keys


def sidecar(document):
    return {"type": "compile_report", "run_id": "r1", "compile_report": document}


def at(document, pointer):
    for step in pointer.split("/")[1:]:
        document = document[int(step) if isinstance(document, list) else step]
    return document


def edited(document, changes):
    """A copy with the value at each pointer replaced, or removed if it is MISSING."""
    document = json.loads(json.dumps(document))
    for pointer, value in changes.items():
        above, _, key = pointer.rpartition("/")
        parent = at(document, above)
        key = int(key) if isinstance(parent, list) else key
        if value is MISSING:
            del parent[key]
        else:
            parent[key] = value
    return document


def save(path, document):
    path.write_text(json.dumps(document))
    return path
