"""Types into the language server, and times its answers."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any


class Editor:
    def __init__(self, binary: str, root: Path) -> None:
        self.server = subprocess.Popen([binary, "server"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.send("initialize", {"rootUri": root.as_uri(), "capabilities": {}}, id=1)
        self.send("initialized", {})

    def send(self, method: str, params: dict[str, Any], **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def await_diagnostics(self) -> None:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            if json.loads(self.server.stdout.read(length)).get("params", {}).get("version") == self.version:
                return

    def open(self, file: Path) -> None:
        self.version += 1
        document = {"uri": file.as_uri(), "version": self.version, "text": file.read_text()}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.await_diagnostics()

    def type_and_erase(self, file: Path, line: int, character: int) -> list[float]:
        """The seconds from each of the two keystrokes to its diagnostics."""
        seconds = []
        for text, length in (("x", 0), ("", 1)):
            self.version += 1
            start, end = ({"line": line, "character": column} for column in (character, character + length))
            change = {"range": {"start": start, "end": end}, "text": text}
            document = {"uri": file.as_uri(), "version": self.version}
            began = time.perf_counter()
            self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
            self.await_diagnostics()
            seconds.append(time.perf_counter() - began)
        return seconds

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def close(self) -> None:
        self.send("exit", {})
        self.server.wait()
