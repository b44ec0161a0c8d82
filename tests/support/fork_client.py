"""Has fork_server.py run a command line in this process's place: `python fork_client.py SOCKET ARGUMENTS...`."""

import marshal
import os
import socket
import sys

with socket.socket(socket.AF_UNIX) as server:
    server.connect(sys.argv[1])
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))  # noqa: PTH109 (pathlib is slow to import)
    code = int(server.recv(16))
sys.exit(code if code >= 0 else 128 - code)  # As a shell reports a signal.
