"""hashcat must find the published password of its own example hash, with its self-test on."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from ..runner.trial import Status, Test, Trial, require

PURE = {
    "md5": 0,
    "sha1": 100,
    "phpass": 400,
    "md5crypt": 500,
    "blake2b": 600,
    "md4": 900,
    "ntlm": 1000,
    "sha256": 1400,
    "hmac-sha256": 1450,
    "descrypt": 1500,
    "sha512": 1700,
    "sha512crypt": 1800,
    "lm": 3000,
    "bcrypt": 3200,
    "netntlmv2": 5600,
    "ripemd160": 6000,
    "whirlpool": 6100,
    "kerberos-rc4": 7500,
    "scrypt": 8900,
    "office-2007": 9400,
    "pbkdf2-sha256": 10900,
    "streebog": 11700,
    "pbkdf2-sha1": 12000,
    "pbkdf2-sha512": 12100,
    "keepass": 13400,
    "winzip": 13600,
    "wpa": 22000,
}
OPTIMIZED = {
    "md5": 0,
    "sha1": 100,
    "mysql": 300,
    "md5crypt": 500,
    "ntlm": 1000,
    "sha256": 1400,
    "sha512": 1700,
    "gost": 6900,
    "office-2003": 9700,
    "pdf": 10400,
    "crc32": 11500,
    "sha3-256": 17400,
}
# Each way of making candidates has kernels of its own.
ATTACKS = {"words": 0, "combinations": 1, "mask": 3}


def tests() -> Iterator[Test]:
    for kind, modes, options in [("pure", PURE, []), ("optimized", OPTIMIZED, ["-O"])]:
        for name, mode in modes.items():
            for attack in ATTACKS if name == "md5" else ["words"]:
                run = partial(check, mode, attack, options)
                yield Test("hashcat", f"{name}-{kind}-{attack}", run, 900)


def check(mode: int, attack: str, options: list[str], trial: Trial) -> Status:
    # With its own folders, every run builds its kernels anew.
    environment = {name: str(trial.folder) for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
    hashcat = ["hashcat", f"--hash-type={mode}"]
    listing = trial.succeed([*hashcat, "--hash-info", "--machine-readable", "--quiet"], environment)
    example = json.loads(listing)[str(mode)]
    password = example["example_pass"]

    files = {
        "hash": [example["example_hash"]],
        "words": ["not this one", password, "nor this one"],
        "heads": ["not", password[:4]],
        "tails": ["this", password[4:]],
    }
    for name, lines in files.items():
        (trial.folder / name).write_text("\n".join(lines) + "\n")
    candidates = {
        "words": ["words"],
        "combinations": ["heads", "tails"],
        "mask": [f"?l?l{password[2:]}"],
    }
    hashcat += [f"--attack-mode={ATTACKS[attack]}", "--backend-ignore-cuda", "--backend-ignore-hip"]
    hashcat += ["--outfile=found", "--outfile-format=2", *options]
    trial.succeed([*hashcat, "hash", *candidates[attack]], environment)
    require((trial.folder / "found").read_text() == f"{password}\n", "wrong password")
    return Status.PASS
