"""Makes a copy of a repository in which nothing can run."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

MANIFESTS = {"plugin.json", "marketplace.json", "api_marketplace.json", "gemini-extension.json", "skills-lock.json"}
RUNNABLE = {"hooks", "mcpServers", "lspServers", "monitors", "experimental", "settings", "channels", "headersHelper"}


def defuse(source: Path, copy: Path) -> dict[bytes, str]:
    """Copies only what cannot run, and returns the path of each Markdown file by its content.

    Markdown, openai.yaml and manifests are kept, with the manifests' RUNNABLE keys renamed in place so that slips in
    the JSON survive. Other JSON (hooks, MCP, LSP, settings, package.json) and links that leave the folder are left out.
    Every other file is emptied. Identical Markdown files get extra final newlines, so that a copy shows its origin.
    """

    def rename(string: re.Match[bytes]) -> bytes:
        with suppress(ValueError):
            if string[2] and json.loads(string[1]) in RUNNABLE:
                return b'"x-off-' + string[0][1:]
        return string[0]

    paths = sorted(p for p in source.rglob("*") if ".git" not in p.relative_to(source).parts)
    ends = {p: Path(os.path.realpath(p)) for p in paths if p.is_symlink()}
    linked = {end for link, end in ends.items() if link.name in MANIFESTS}
    origins: dict[bytes, str] = {}
    copy.mkdir()
    for path in paths:
        new, manifest = copy / path.relative_to(source), path.name in MANIFESTS or path in linked
        if not manifest and not path.is_dir() and {path.suffix, ends.get(path, path).suffix} & {".json", ".jsonc"}:
            continue
        if path in ends:
            new.symlink_to(path.readlink())
        elif path.is_dir():
            new.mkdir()
        elif manifest:
            new.write_bytes(re.sub(rb'("(?:[^"\\\n]|\\.)*")(\s*:)?', rename, path.read_bytes()))
        elif path.suffix.lower() == ".md":
            text = path.read_bytes()
            while text in origins:
                text += b"\n"
            origins[text] = str(path.relative_to(source))
            new.write_bytes(text)
        else:
            new.write_bytes(path.read_bytes() if path.name == "openai.yaml" else b"")
    for link in [p for p in copy.rglob("*") if not Path(os.path.realpath(p)).is_relative_to(copy)]:
        link.unlink()
    return origins
