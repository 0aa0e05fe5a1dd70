"""Serves a folder on loopback, inside a new network namespace, and prints its address.

It also takes `npm publish`, and then serves that package as a registry would.
"""

import base64
import fcntl
import json
import socket
import struct
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


class Handler(SimpleHTTPRequestHandler):
    def do_PUT(self) -> None:
        package = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        [attachment] = package.pop("_attachments").values()
        [version] = package["versions"].values()
        version["dist"]["tarball"] = f"http://{self.headers['Host']}/{package['name']}.tgz"
        file = Path(self.translate_path(self.path))
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(package), encoding="utf-8")
        file.with_suffix(".tgz").write_bytes(base64.b64decode(attachment["data"]))
        self.send_response(201)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> None:
    # A new namespace starts with loopback down, and `ip` may not be installed.
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=sys.argv[1]))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
