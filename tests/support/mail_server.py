"""A real SMTP server on loopback, which takes mail only after STARTTLS and a login. Nobody has signed its `certificate`."""

import email
import email.policy
import socket
import ssl
import subprocess

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER, PASSWORD = "shop+alerts@chandler.example", "p@ss/w%40rd &${HOME}+#?"


class MailServer:
    def __init__(self, folder):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail "
            "-addext subjectAltName=IP:127.0.0.1 -keyout mail.key -out mail.pem"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        self.certificate, tls = folder / "mail.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate, folder / "mail.key")
        self.messages, self.recipients = [], []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, server_hostname="mail.example", ready_timeout=60,
            authenticator=self._check, tls_context=tls, require_starttls=True,
        )  # fmt: skip

    def _check(self, _server, _session, _envelope, _mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == (USER, PASSWORD)
        return AuthResult(success=is_right, handled=False)

    async def handle_DATA(self, _server, session, envelope):
        if not session.authenticated:
            return "530 Log in first"
        self.recipients += envelope.rcpt_tos
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()
