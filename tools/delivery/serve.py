"""Serves a folder on loopback, inside a new network namespace, and prints its address."""

import fcntl
import socket
import struct
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> None:
    # A new namespace starts with loopback down, and `ip` may not be installed.
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    server = HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=sys.argv[1]))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
