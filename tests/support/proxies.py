"""Proxies on loopback that ask for a login. Whatever address they are asked for, they connect to one local port."""

import base64
import socket
import socketserver
import threading
from contextlib import suppress

USER, PASSWORD = "me", "p@ss-of-the-proxy"


class Proxy(socketserver.ThreadingTCPServer):
    """`asked` has each target of a client that gave the login."""

    daemon_threads = True

    def __init__(self, scheme, port):
        super().__init__(("127.0.0.1", 0), _Socks if scheme.startswith("socks") else _Http)
        self.port, self.asked = port, []
        self.url = f"{scheme}://{USER}:{PASSWORD.replace('@', '%40')}@127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Tunnel(socketserver.StreamRequestHandler):
    rbufsize = 0

    def relay(self, target, first=b""):
        self.server.asked.append(target)
        with socket.create_connection(("127.0.0.1", self.server.port)) as site:
            site.sendall(first)
            threading.Thread(target=_copy, args=(self.connection, site), daemon=True).start()
            _copy(site, self.connection)


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


class _Http(_Tunnel):
    def handle(self):
        head = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n")) + b"\r\n"
        if base64.b64encode(f"{USER}:{PASSWORD}".encode()) not in head:
            self.wfile.write(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        elif head.startswith(b"CONNECT"):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            self.relay(head.split()[1].decode())
        else:
            self.relay(head.split()[1].decode(), head)


class _Socks(_Tunnel):
    def handle(self):
        read = self.rfile.read
        read(read(2)[1])
        self.wfile.write(b"\x05\x02")
        user, password = read(read(2)[1]), read(read(1)[0])
        is_known = (user.decode(), password.decode()) == (USER, PASSWORD)
        self.wfile.write(b"\x01\x00" if is_known else b"\x01\x01")
        if is_known:
            host = read(read(1)[0]).decode() if read(4)[3] == 3 else socket.inet_ntoa(read(4))
            port = int.from_bytes(read(2))
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            self.relay(f"{host}:{port}")
