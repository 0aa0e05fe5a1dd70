"""Small healthy repositories whose manifests, hooks files and server files use every known field.

Each has the plugin `kit` in the marketplace `shelf`, beside the plugin `other`. Every command is `true` and every host
ends in `.invalid`. blind.py changes one value in the `subject` file.
"""

import json
from dataclasses import dataclass, field

from cases import Json

ALL = ("claude-code", "codex", "copilot")
CLAUDE, CODEX, COPILOT = ("claude-code",), ("codex",), ("copilot",)
MARKETPLACE = ".claude-plugin/marketplace.json"
CODEX_MARKETPLACE = ".agents/plugins/marketplace.json"
MANIFEST = "kit/.claude-plugin/plugin.json"
HOOKS = "kit/hooks/hooks.json"
SITE = "https://site.invalid/page"
PERSON = {"name": "Team", "email": "team@site.invalid", "url": SITE}
SHA = "0123456789abcdef0123456789abcdef01234567"


@dataclass
class Healthy:
    subject: str
    content: Json
    agents: tuple[str, ...] = ALL  # those that get all of it
    under: tuple[str | int, ...] = ()  # only values below this one are changed
    beside: dict[str, Json] = field(default_factory=dict)

    def files(self) -> dict[str, str]:
        files = {
            MARKETPLACE: market(),
            MANIFEST: {"name": "kit"},
            "kit/skills/kit-notes/SKILL.md": page("kit-notes"),
            "other/.claude-plugin/plugin.json": {"name": "other"},
            "other/skills/other-notes/SKILL.md": page("other-notes"),
        }
        files |= self.beside | {self.subject: self.content}
        return {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}


def page(name: str) -> str:
    return f"---\nname: {name}\ndescription: Sorts notes. Use when asked to.\n---\nSort them.\n"


def market(entry: Json = None, **keys: Json) -> Json:
    plugins = [{"name": "kit", "source": "./kit"} | (entry or {}), {"name": "other", "source": "./other"}]
    return {"name": "shelf", "owner": {"name": "Team"}, "plugins": plugins} | keys


def groups(handler: Json, **keys: Json) -> Json:
    return [keys | {"hooks": [handler]}]


TRUE = {"type": "command", "command": "true"}
EVENTS = {"PreToolUse": groups(TRUE, matcher="Bash"), "Stop": groups(TRUE)}
SERVERS = {"kit-db": {"command": "true", "args": ["-v"]}, "kit-web": {"type": "http", "url": SITE}}
LANGUAGE_SERVER = {"command": "true", "extensionToLanguage": {".kit": "kit"}}


def hooks(event: str, handler: Json, agents: tuple[str, ...] = ALL) -> Healthy:
    """The handler has a neighbour in its group, and another event beside it, so that the extent of a loss shows."""
    events = {event: [{"matcher": "Bash", "hooks": [handler, TRUE | {"command": "true 2"}]}], "Stop": groups(TRUE)}
    under = () if agents == ALL else ("hooks", event, 0, "hooks", 0)
    return Healthy(HOOKS, {"description": "Checks", "hooks": events}, agents, under)


def server(config: Json, agents: tuple[str, ...] = ALL) -> Healthy:
    content = {"mcpServers": {"kit-db": config, "kit-more": {"command": "true", "args": ["more"]}}}
    return Healthy("kit/.mcp.json", content, agents, () if agents == ALL else ("mcpServers", "kit-db"))


def manifest(keys: Json, agents: tuple[str, ...] = ALL, beside: dict[str, Json] | None = None) -> Healthy:
    under = tuple(keys) if len(keys) == 1 else ()
    return Healthy(MANIFEST, {"name": "kit"} | keys, agents, under, beside or {})


def source(keys: Json, agents: tuple[str, ...]) -> Healthy:
    return Healthy(MARKETPLACE, market({"source": keys}), agents, ("plugins", 0, "source"))


ABOUT = {
    "displayName": "Notes",
    "version": "1.2.0",
    "description": "Sorts notes",
    "author": PERSON,
    "homepage": SITE,
    "repository": SITE,
    "license": "MIT",
    "keywords": ["notes"],
}
PLACED = {
    "kit/more/kit-extra/SKILL.md": page("kit-extra"),
    "kit/config/hooks.json": {"hooks": EVENTS},
    "kit/config/mcp.json": {"mcpServers": SERVERS},
}
PATHS = {"hooks": "./config/hooks.json", "mcpServers": "./config/mcp.json"}
CLAUDE_PLACED = {
    "kit/config/lsp.json": {"kit-lang": LANGUAGE_SERVER},
    "kit/styles/plain.md": page("plain"),
    "kit/flows/notes.txt": "Notes\n",
    "kit/looks/notes.txt": "Notes\n",
    "kit/extra/kit-go.md": page("kit-go"),
    "kit/extra/kit-helper.md": page("kit-helper"),
}
CLAUDE_PATHS = {
    "commands": ["./extra/kit-go.md"],
    "agents": ["./extra/kit-helper.md"],
    "lspServers": "./config/lsp.json",
    "outputStyles": "./styles",
    "workflows": "./flows",
    "themes": "./looks",
    "defaultEnabled": True,
}
OPTION = {"type": "string", "title": "Key", "description": "A key", "sensitive": False, "required": False}
OPTIONS = {
    "api_key": OPTION | {"default": "a", "multiple": False},
    "size": {"type": "number", "title": "Size", "description": "A size", "min": 1, "max": 9},
    "tone": {"type": "string", "title": "Tone", "description": "A tone", "options": ["a", "b"], "default": "a"},
}
INTERFACE = {
    "displayName": "Notes",
    "shortDescription": "Sorts notes",
    "longDescription": "Sorts notes",
    "developerName": "Team",
    "category": "Productivity",
    "capabilities": ["Read"],
    "websiteURL": SITE,
    "privacyPolicyURL": SITE,
    "termsOfServiceUrl": SITE,
    "supportURL": SITE,
    "defaultPrompt": ["Sort my notes"],
    "brandColor": "#336699",
    "composerIcon": "./icon.svg",
    "logo": "./icon.svg",
    "logoDark": "./icon.svg",
    "screenshots": ["./icon.svg"],
}
COMMAND = TRUE | {"timeout": 30, "statusMessage": "Checking", "async": False}
CLAUDE_COMMAND = {"args": ["-v"], "if": "Bash(git *)", "shell": "bash", "once": False, "asyncRewake": False}
HTTP = {"type": "http", "url": SITE, "headers": {"X-Team": "a"}, "allowedEnvVars": ["TEAM"], "timeout": 30}
PROMPT = {"type": "prompt", "prompt": "Check it.", "model": "haiku", "timeout": 30}
TOOL = {"type": "mcp_tool", "server": "db", "tool": "check", "input": {"a": "b"}, "timeout": 30}
FLAT = {"type": "command", "bash": "true", "powershell": "true", "cwd": ".", "env": {"A": "b"}, "timeoutSec": 30}
STDIO = {"type": "stdio", "command": "true", "args": ["-v"], "env": {"A": "b"}, "cwd": ".", "timeout": 30000}
REMOTE = {"type": "http", "url": SITE, "headers": {"X-Team": "a"}, "oauth": {"clientId": "a", "callbackPort": 8123}}
CODEX_SERVER = {
    "command": "true",
    "env_vars": ["A"],
    "enabled": True,
    "required": False,
    "startup_timeout_sec": 10,
    "tool_timeout_sec": 10,
    "enabled_tools": ["a"],
    "disabled_tools": ["b"],
}
LANGUAGE_OPTIONS = {
    "args": ["-v"],
    "transport": "stdio",
    "env": {"A": "b"},
    "initializationOptions": {"a": 1},
    "settings": {"a": 1},
    "workspaceFolder": ".",
    "startupTimeout": 1000,
    "shutdownTimeout": 1000,
    "restartOnCrash": True,
    "maxRestarts": 3,
}
COPILOT_LANGUAGE_SERVER = {"command": "true", "args": ["-v"], "env": {"A": "b"}, "fileExtensions": {".kit": "kit"}}
POLICY = {"installation": "AVAILABLE", "authentication": "ON_USE", "products": ["codex"]}
GIT = {"url": "https://git.invalid/team/far.git", "ref": "main", "sha": SHA}

HEALTHY = {
    "marketplace": Healthy(
        MARKETPLACE,
        market(
            owner=PERSON,
            version="1.0.0",
            description="Notes",
            metadata={"version": "1.0.0", "description": "Notes", "pluginRoot": "."},
            allowCrossMarketplaceDependenciesOn=["far"],
            forceRemoveDeletedPlugins=False,
            renames={"old": "kit"},
        ),
    ),
    "entry": Healthy(
        MARKETPLACE, market(ABOUT | {"category": "notes", "tags": ["notes"], "strict": True}), under=("plugins", 0)
    ),
    "entry-parts": Healthy(
        MARKETPLACE,
        market({"hooks": EVENTS, "mcpServers": SERVERS, "lspServers": {"kit-lang": LANGUAGE_SERVER}}),
        under=("plugins", 0),
    ),
    "codex-marketplace": Healthy(
        CODEX_MARKETPLACE,
        market(
            {"source": {"source": "local", "path": "./kit"}, "policy": POLICY, "category": "Notes"},
            interface={"displayName": "Notes"},
        ),
        CODEX,
    ),
    "source-github": source({"source": "github", "repo": "team/far", "ref": "main", "sha": SHA}, CLAUDE + COPILOT),
    "source-url": source({"source": "url"} | GIT, ALL),
    "source-subdir": source({"source": "git-subdir", "path": "plugins/far"} | GIT, ALL),
    "source-npm": source({"source": "npm", "package": "far", "version": "1.0.0", "registry": SITE}, CLAUDE + CODEX),
    "source-archive": source({"source": "archive", "url": f"{SITE}.zip", "sha256": SHA + SHA[:24]}, CLAUDE),
    "manifest": manifest(ABOUT),
    "manifest-paths": manifest(PATHS | {"skills": ["./skills", "./more"]}, beside=PLACED),
    "claude-paths": manifest(CLAUDE_PATHS, CLAUDE, CLAUDE_PLACED),
    "inline-hooks": manifest({"hooks": EVENTS}, CLAUDE + COPILOT),
    "inline-servers": manifest({"mcpServers": SERVERS}),
    "inline-language-servers": manifest({"lspServers": {"kit-lang": LANGUAGE_SERVER}}, CLAUDE),
    "options": manifest({"userConfig": OPTIONS}, CLAUDE),
    "dependencies": manifest({"dependencies": ["other", {"name": "other", "marketplace": "shelf"}]}, CLAUDE),
    "codex-manifest": Healthy(
        "kit/.codex-plugin/plugin.json",
        {"name": "kit", "interface": INTERFACE, "apps": "./.app.json", "hooks": {"hooks": EVENTS}},
        CODEX,
        beside={"kit/icon.svg": "<svg/>\n", "kit/.app.json": {"apps": {}}},
    ),
    "hooks-guard": hooks("PreToolUse", COMMAND),
    "hooks": hooks("PostToolUse", COMMAND),
    "hooks-exec": hooks("PostToolUse", TRUE | CLAUDE_COMMAND, CLAUDE + COPILOT),
    "hooks-http": hooks("PostToolUse", HTTP, CLAUDE + COPILOT),
    "hooks-prompt": hooks("PreToolUse", PROMPT, CLAUDE),
    "hooks-tool": hooks("PostToolUse", TOOL, CLAUDE + CODEX),
    "hooks-copilot": Healthy(
        "kit/hooks.json",
        {"version": 1, "hooks": {"preToolUse": [FLAT | {"matcher": "bash"}, TRUE], "agentStop": [TRUE]}},
        COPILOT,
    ),
    "mcp-stdio": server(STDIO),
    "mcp-remote": server(REMOTE),
    "mcp-codex": server(CODEX_SERVER, CODEX),
    "mcp-copilot": server({"type": "local", "command": "true", "tools": ["*"]}, COPILOT),
    "lsp": Healthy(
        "kit/.lsp.json",
        {
            "kit-lang": LANGUAGE_SERVER | LANGUAGE_OPTIONS,
            "kit-more": {"command": "true", "extensionToLanguage": {".kit-more": "more"}},
        },
        CLAUDE,
    ),
    "lsp-copilot": Healthy(
        "kit/.lsp.json",
        {
            "lspServers": {
                "kit-lang": COPILOT_LANGUAGE_SERVER,
                "kit-more": {"command": "true", "fileExtensions": {".kit-more": "more"}},
            }
        },
        COPILOT,
    ),
}
