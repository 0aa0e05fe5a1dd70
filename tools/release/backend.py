"""The Python build backend, which `pip install .` and the pre-commit hook run.

If the repository that this source was cloned from has released this very source, its wheel is used, and no compiler is
needed. Otherwise maturin builds one. This file has to run on the oldest Python that pyproject.toml allows.
"""

from __future__ import annotations

import hashlib
import re
import subprocess
import sys
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import maturin  # type: ignore[import-untyped]
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

build_editable = maturin.build_editable
build_sdist = maturin.build_sdist
get_requires_for_build_editable = maturin.get_requires_for_build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist


@dataclass
class Wheel:
    release: str
    name: str
    checksum: str


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    if released_wheel(config_settings):
        return []
    return list(maturin.get_requires_for_build_wheel(config_settings))


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    wheel = released_wheel(config_settings)
    if wheel is None:
        print("Found no release of this source for this system, so skillcomb is compiled.", flush=True)
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    content = download(f"{wheel.release}/{wheel.name}")
    if sha256(content) != wheel.checksum:
        sys.exit(f"{wheel.name} from {wheel.release} does not match its checksum")
    Path(wheel_directory, wheel.name).write_bytes(content)
    return wheel.name


def released_wheel(config_settings: dict[str, Any] | None) -> Wheel | None:
    repository = repository_url()
    # Whoever passes options to the build wants one.
    if repository is None or maturin.get_maturin_pep517_args(config_settings):
        return None
    release = f"{repository}/releases/download/v{source_version()}"
    try:
        listing = download(f"{release}/SHA256SUMS").decode(errors="replace")
    except (OSError, HTTPException):
        return None
    checksums = {name: checksum for checksum, name in re.findall(r"^([0-9a-f]{64})  ([\w.+-]+)$", listing, re.M)}
    if checksums.get("SOURCES") != source_digest():
        return None
    by_tag = {tag: name for name in checksums if name.endswith(".whl") for tag in parse_wheel_filename(name)[3]}
    return next((Wheel(release, by_tag[tag], checksums[by_tag[tag]]) for tag in sys_tags() if tag in by_tag), None)


def repository_url() -> str | None:
    """The web address of `origin`, without credentials. None if the source was not cloned from a server."""
    command = ["git", "config", "--file", ".git/config", "remote.origin.url"]
    try:
        origin = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
    origin = re.sub(r"(\.git)?/*$", "", origin)
    if web := re.fullmatch(r"(https?://)(?:[^/]*@)?(.+)", origin):
        return web[1] + web[2]
    ssh = re.fullmatch(r"ssh://(?:[^/]*@)?([^/:]+)(?::\d+)?/(.+)", origin) or re.fullmatch(r"\w+@([^/:]+):(.+)", origin)
    return f"https://{ssh[1]}/{ssh[2]}" if ssh else None


def source_version() -> str:
    """The package's version is the first in Cargo.toml."""
    return str(re.findall(r'^version = "(.*)"', Path("Cargo.toml").read_text(encoding="utf-8"), re.M)[0])


def source_digest() -> str:
    """The checksum of what `source_listing` in action/source.sh prints. A hook may have no Bash to run that."""
    files = ["Cargo.lock", "Cargo.toml", *(file.as_posix() for file in Path("src").rglob("*") if file.is_file())]
    return sha256("".join(f"{sha256(Path(file).read_bytes())}  {file}\n" for file in sorted(files)).encode())


def download(url: str) -> bytes:
    with urlopen(url, timeout=30) as response:
        return bytes(response.read())


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
