"""How each real agent is asked which parts of a plugin it accepts. Nothing is started.

Claude Code has hooks disabled and MCP strict, and Codex and Copilot never begin a conversation. So a part that is
listed was accepted, which is not to say that it works. A remote plugin is looked up in the listing, and not installed.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cases import Json
from probes import CLAUDE, CODEX, COPILOT
from visit import Failed, Visit, remote_plugins

# A kind of part, or "errors", and the agent's record of it. The record names the plugin somewhere.
Seen = Iterator[tuple[str, Json]]
Send = Callable[[Json, Callable[[Json], bool]], Json]


@dataclass
class Market:
    url: str
    tree: Path
    is_added: bool = False
    errors: list[str] = field(default_factory=list)


def rpc(send: Send, method: str, **params: object) -> Json:
    reply = send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, lambda r: r.get("id") == 1)
    if "error" in reply:
        raise Failed(reply["error"]["message"].split("with message: ")[-1])
    return reply["result"]


def add_all(markets: list[Market], add: Callable[[str], str]) -> Iterator[tuple[Market, str]]:
    """Yields each marketplace that the agent accepts, with its name."""
    for market in markets:
        try:
            name = add(market.url)
        except Failed as why:
            market.errors.append(str(why))
        else:
            market.is_added = True
            yield market, name


def install_all(agent: str, market: Market, names: list[str], suffix: str, install: Callable[[str], object]) -> Seen:
    remote = remote_plugins(market.tree, agent)
    for name in names:
        if name in remote:
            yield "remote", f"{name}@{suffix}"
        elif name != "other":
            try:
                install(f"{name}@{suffix}")
            except Failed as why:
                yield "errors", f"{name}@{suffix}: {why}"


def logged(log: Path, *argv: object) -> tuple[object, ...]:
    """The command, with its standard error in a file."""
    return ("sh", "-c", 'exec "$@" 2>>"$0"', log, *argv)


def claude_code(visit: Visit, markets: list[Market], log: Path) -> Seen:
    def plugin(*argv: str) -> Json:
        reply = visit.run(CLAUDE, "plugin", *argv, "--json")
        if isinstance(reply, dict) and reply.get("outcome") == "failed":
            raise Failed(reply["message"])
        return reply

    added = list(add_all(markets, lambda url: plugin("marketplace", "add", url)["marketplace"]))
    available = plugin("list", "--available")["available"]
    for market, name in added:
        listed = [entry for entry in available if entry["marketplaceName"] == name]
        # An entry that fails its schema is listed with a source of this kind, and cannot be installed.
        refused = [entry for entry in listed if "unsupported" in json.dumps(entry["source"])]
        yield from (("errors", entry) for entry in refused)
        names = [entry["name"] for entry in listed if entry not in refused]
        yield from install_all("claude-code", market, names, name, lambda spec: plugin("install", spec))
    stream = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    quiet = ["--strict-mcp-config", "--settings", '{"disableAllHooks":true}', "--debug-file", log]
    with visit.talk(CLAUDE, *stream, *quiet) as send:
        menu, loaded, listing = (
            send(
                {"type": "control_request", "request_id": kind, "request": {"subtype": kind}},
                lambda r: r["type"] == "control_response",
            )["response"]["response"]
            for kind in ("initialize", "reload_plugins", "get_hooks_listing")
        )
    yield from (("skills", command) for command in menu["commands"] if not command.get("builtin"))
    yield from (("agents", agent["name"]) for agent in menu["agents"])
    yield from (("hooks", hook["pluginName"]) for hook in listing["hooks"])
    yield from (("lsp", name) for name in set(re.findall(r"diagnostics handler for (plugin:.*)", log.read_text())))
    folders = {entry["path"] for entry in loaded["plugins"]}
    for entry in plugin("list"):
        yield from (("errors", f"{entry['id']}: {error}") for error in entry.get("errors", []))
        if entry.get("installPath") in folders:
            yield from (("mcp", entry["id"]) for _ in entry.get("mcpServers", {}))


def codex(visit: Visit, markets: list[Market], log: Path) -> Seen:
    def plugin(*argv: str) -> Json:
        return visit.run(CODEX, "plugin", *argv, "--json")

    for market, name in add_all(markets, lambda url: plugin("marketplace", "add", url)["marketplaceName"]):
        names = [entry["name"] for entry in plugin("list", f"--marketplace={name}", "--available")["available"]]
        yield from install_all("codex", market, names, name, lambda spec: plugin("add", spec))
    with visit.talk("RUST_LOG=warn", *logged(log, CODEX, "app-server")) as send:
        rpc(send, "initialize", clientInfo={"name": "ask", "version": "0"})
        skills = rpc(send, "skills/list", cwds=[str(visit.dir)], forceReload=True)["data"][0]
        yield from (("skills", skill["path"]) for skill in skills["skills"] if skill["scope"] != "system")
        hooks = rpc(send, "hooks/list", cwds=[str(visit.dir)])["data"][0]
        yield from (("hooks", hook["pluginId"]) for hook in hooks["hooks"])
        yield from (("errors", problem) for problem in hooks["errors"] + hooks["warnings"])
        for listed in rpc(send, "plugin/installed")["marketplaces"]:
            for entry in (entry for entry in listed["plugins"] if entry["installed"]):
                details = rpc(send, "plugin/read", marketplacePath=listed["path"], pluginName=entry["name"])
                yield from (("mcp", entry["id"]) for _ in details["plugin"]["mcpServers"])


def copilot(visit: Visit, markets: list[Market], log: Path) -> Seen:
    server = (COPILOT, "--server", "--stdio", "--log-level", "warning", "--log-dir", log.parent)
    with visit.talk(*server, framed=True) as send:
        for market, name in add_all(markets, lambda url: rpc(send, "plugins.marketplaces.add", source=url)["name"]):
            names = [entry["name"] for entry in rpc(send, "plugins.marketplaces.browse", name=name)["plugins"]]
            yield from install_all("copilot", market, names, name, lambda s: rpc(send, "plugins.install", source=s))
    with visit.talk(*server, framed=True) as send:
        for kind in ("skills", "agents", "hooks"):
            found = rpc(send, f"{kind}.discover", projectPaths=[str(visit.dir)])
            yield from ((kind, entry) for entry in found[kind] if entry["source"] != "builtin")
            yield from (("errors", problem) for problem in found.get("errors", []) + found.get("warnings", []))
        servers = rpc(send, "mcp.discover", workingDirectory=str(visit.dir))["servers"]
    yield from (("mcp", entry) for entry in servers if entry.get("sourcePlugin"))
    languages = visit.run(*logged(log, COPILOT, "lsp", "list", "--json"))
    yield from (("lsp", entry) for entry in languages if entry.get("sourcePlugin"))


AGENTS = {"claude-code": claude_code, "codex": codex, "copilot": copilot}
