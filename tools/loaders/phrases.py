"""The words and keys from which generated skills are made."""

TOPICS = ("pdf", "api", "sql", "git", "docs", "test", "deploy", "react", "k8s", "data", "release", "i18n")
ROLES = ("review", "helper", "writer", "audit", "tools", "guide", "runner", "triage", "export")
VERBS = ("Reviews", "Generates", "Extracts", "Summarises", "Converts", "Checks", "Plans", "Debugs", "Documents")
THINGS = (
    "pull requests before they are merged",
    "tables and text from PDF files",
    "database migrations (Postgres, MySQL)",
    "release notes from the commit log",
    "flaky end-to-end tests",
    "REST and GraphQL endpoints",
    "spreadsheets, charts and .xlsx reports",
    "CI/CD pipelines for Node.js services",
)
TRIGGERS = (
    "Use when the user asks for a review.",
    "Use when a build fails, or before a release.",
    "Use for any task that touches the schema.",
    "Trigger on mentions of reports, forms or invoices",
    "Not for small edits; prefer the editor for those.",
)
# Sentences that look risky, and are fine without quotes.
HARMLESS = (
    "See https://example.com/docs#setup for more.",
    "Handles C# and F# projects too.",
    "Runs at 09:30 on week days.",
    "Don't use it on the user's own notes.",
    'Responds to "ship it" and "cut a release".',
    "Covers *.ts & *.tsx files [beta], {braces} and 100% of @mentions!",
    "Wraps `git rebase` -- carefully.",
    "Reads C:\\Users\\me\\notes and matches \\d+ in them.",
    "Turns <b>HTML</b> -> text | Markdown.",
    "Fast \u2014 and \u201csafe\u201d, as it\u2019s read-only.",
    "Pr\u00fcft Caf\u00e9-Men\u00fcs.",
    "\u5f53\u7528\u6237\u9700\u8981\u5ba1\u67e5\u4ee3\u7801\u65f6\u4f7f\u7528\uff1a\u5305\u62ec\u6d4b\u8bd5\u3002",
    "\u30b3\u30fc\u30c9\u3092\u78ba\u8a8d\u3057\u307e\u3059\u3002",
    "Ships it \U0001f680 when green \u2705",
)
COLONS = ("Triggers: review, audit, check.", "Use when: asked.", 'Examples: "fix it", "ship it".', "Note: it's slow.")
HASHES = (
    "Fixes issue #12 and others.",
    "Posts to #general when done.",
    "Uses #ff6600 as the accent.",
    "Counts the # of open tickets.",
)
DASHES = ("Fast --- and safe.", "Splits pages at --- marks.", "Reads the header---then the body.")
BACKSLASHES = ("Matches \\d+ digits.", "Reads C:\\Users\\me.", "Writes to C:\\temp\\new.", "Finds \\.env files.")
LEADS = (
    "`gh` wrapper.",
    "**Always** use this.",
    "*Beta*",
    "*Beta only.*",
    "[Beta]",
    "[TODO: fill in]",
    "{{product}} helper.",
    "@team helper.",
    "&more",
    "!important",
    "%APPDATA% helper.",
    "#1 choice.",
    "- Fast.",
    "? Help.",
    "> Note.",
    "| Note.",
    ">",
    "|",
)
NOT_TEXT = (
    "42",
    "1.10",
    "3.0",
    "007",
    "1e3",
    "2025-01-02",
    "12:30",
    "true",
    "False",
    "yes",
    "no",
    "null",
    "~",
    "[TODO]",
)
COMMENTS = (
    "# Keep this short",
    "# TODO: reword",
    "# yaml-language-server: $schema=skill.json",
    "#draft",
    "# don't edit",
)
BODIES = (
    "# Guide\n\nFollow the steps in order.\n",
    "\n# Guide\n\n## Steps\n\n1. Read the input.\n2. Report back.\n",
    "Read the input, then report back.\n",
    "\n# Guide\n\nRead the input.\n\n---\n\nNote: report back.\n",
    "\n## Usage\n\n```sh\nmake check\n```\n\nReport back.",
)

# Each value is what follows the key's colon.
GOOD_KEYS = {
    "license": (" MIT", " Apache-2.0", ' "MIT"', " Complete terms in LICENSE.txt"),
    "version": (" 1.0.0", ' "2.1"', " 1.0", " 3"),
    "author": (" Jo Doe", " Jo Doe <jo@example.com>", ' "@jo"'),
    "compatibility": (" Requires git and Python 3.11+", " >-\n  Needs network access\n  and Docker."),
    "argument-hint": (' "[file]"', " '[from] [to]'", " <file>", " <branch> [--force]"),
    "allowed-tools": (
        " Read Grep Glob",
        " Read, Write, Edit",
        " Bash(git add:*) Bash(git status:*)",
        " [Read, Grep]",
        ' ["Read", "Bash(npm run *)"]',
        "\n  - Read\n  - Bash(git:*)",
        "\n- Read\n- Grep",
    ),
    "metadata": (
        '\n  author: example\n  version: "1.0"',
        "\n  short-description: A small helper",
        "\n    version: 1.2\n    tags: [a, b]",
        "\n  name: Display Name\n  category: tools",
        "\n  upstream:\n    description: The original\n    updated: 2025-01-02",
        ' {"emoji": "\U0001f527", "requires": {"bins": ["git"]}}',
    ),
    "tags": (" [review, git]", "\n  - review\n  - git", " review, git", " []"),
    "model": (" sonnet", " inherit", " opus"),
    "effort": (" high", " low"),
    "context": (" fork",),
    "when_to_use": (" When the user asks for it.", " |\n  Before a release.\n  Examples: ship, tag."),
    "hooks": (
        '\n  PreToolUse:\n    - matcher: "Bash"\n      hooks:\n        - type: command\n          command: "true"',
    ),
}
BAD_KEYS = {
    "argument-hint": (" [file]", " [issue-number]", " [from] [to]", " [pr] [--fix]", " [a|b] <file>", " [mode: fast]"),
    "allowed-tools": ("", " *", " [Read, Grep", " Bash(git commit: *)", "\n  Read: true", ' "Read", "Grep"'),
    "metadata": (" internal", "\n  - author: jo", "", "\n  note: see: the docs", "\n  author: @jo", "\n  a: 1\n  a: 2"),
    "author": (" @jo", " Jo: the team", ' "Jo" Doe'),
    "tags": (" #review #git", " [review, git,, ci]", " [#review]", "\n  - *.md", " [a], [b]"),
    "compatibility": (" Requires: git", " >=3.11", "\n  - claude\n  - codex", " " + "Needs git. " * 46 + "Really."),
    "license": (" (c) Example: all rights reserved", "\n  type: MIT"),
    "when_to_use": (" Triggers: ship, tag", " `release` is typed"),
    "globs": (" **/*.ts", " *.md, *.txt"),
}
GOOD_BOOLEANS = {True: ("true", "true", "true", "True", "TRUE"), False: ("false", "false", "false", "False", "FALSE")}
ODD_BOOLEANS = {True: ("yes", "Yes", "on", "1", '"true"', "'true'"), False: ("no", "NO", "off", "0", '"false"')}
