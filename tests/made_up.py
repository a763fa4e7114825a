"""Results with invented figures, for tests of what is done with results."""

from itertools import count

from cipherbench.db.records import Result

_ticks = count()


def result(design, *, cipher=None, luts=1000, clocks=(100,), rate=8.0, cycles_64=128, **changes):
    """Changes to the result, its facts or its provenance are given by field name."""
    case = {"operation": "encrypt", "content": "message", "new_key": False}
    facts = {
        "design": design,
        "algorithm": design,
        "cipher": cipher or design,
        "kind": "aead",
        "interface": "lwc",
        "width": 32,
        "author": "tests",
        "description": "",
        "key_bits": 128,
        "nonce_bits": 96,
        "tag_bits": 128,
        "max_message_bytes": None,
        "security": "none",
        "security_source": "none",
        "survives_nonce_reuse": False,
        "reuses_key": True,
        "limits": (),
        "restricted": False,
        "needs": (),
    }
    provenance = {
        "commit": "abc",
        "modified": False,
        "version": "0",
        "core": "core",
        "family": "ecp5",
        "parameters": {},
        "origin": "pinned",
        "tools": {},
        "recipe": "default",
        "search": None,
        "synthesis": (),
        "routing": (),
        "seeds": range(1, len(clocks) + 1),
        "sources_digest": "s",
        "logic_digest": "l",
        "options_digest": "o",
        "effort": "usual",
    }
    for part in (facts, provenance):
        part |= {name: changes.pop(name) for name in list(changes) if name in part}
    timing = {"size": 64, "cycles": cycles_64, "latency": cycles_64 - 2, "tail": 1}
    figures = {
        "verification": {"level": "netlist", "known_answers": 1, "skipped": 0, "cases": {}},
        "timings": [case | timing | {"first_output": 1, "interval": None}],
        "rates": [case | {"bits_per_cycle": rate, "sizes": (512, 1536)}] if rate else [],
        "area": {"value": luts, "unit": "LUTs", "luts": luts, "ffs": 10, "brams": 0, "dsps": 0}
        | {"second_value": None, "second_unit": None, "by_kind": {}, "by_module": ()},
        "routes": [{"seed": seed, "fmax_mhz": mhz} for seed, mhz in enumerate(clocks, 1)],
    }
    return Result.model_validate(
        {"facts": facts, "provenance": provenance, "target": "ecp5", "device": "a device"}
        | {"created": f"2026-01-01T00:00:00.{next(_ticks):06}+00:00", "status": "ok"}
        | (figures if changes.get("status", "ok") == "ok" else {})
        | changes
    )
