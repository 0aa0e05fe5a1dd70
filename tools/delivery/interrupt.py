"""usage: interrupt.py LAUNCHER SIGNAL

Signals only the launcher of a running language server, and prints the name of the signal that the launcher ends by.
"""

import signal
import subprocess
import sys

REQUEST = b'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}'


def main() -> None:
    signal.alarm(60)
    with subprocess.Popen([sys.argv[1], "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        assert server.stdin and server.stdout
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(REQUEST), REQUEST))
        assert server.stdout.readline().startswith(b"Content-Length")
        server.send_signal(signal.Signals[sys.argv[2]])
        # The output ends only once the binary is gone too.
        server.stdout.read()
        print(signal.Signals(-server.wait()).name)


if __name__ == "__main__":
    main()
