"""Imports the package once, then forks a process for each command line that fork_client.py sends.

A command gets the client's arguments, environment, folder and standard streams. It does not get the client's
signals, and all commands share one hash seed. To test those, or what is imported, start Python itself.
"""

import atexit
import gc
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

# What commands import only once they need it.
LATE_IMPORTS = (
    "wellworn.compiler",
    "wellworn.explorer.agent",
    "wellworn.scheduler.alerts",
    "wellworn.scheduler.ci",
    "wellworn.scheduler.daemon",
    "wellworn.scheduler.healing.heal",
    "wellworn.scheduler.store",
    "apprise",
    "langchain.agents",
    "langchain_openai",
    "openai.resources",
    "sqlalchemy.dialects.sqlite",
)


@contextmanager
def started(env):
    """Starts the server, and gives Python's arguments to use in place of `-m wellworn.cli`."""
    with tempfile.TemporaryDirectory(prefix="fork") as folder:  # A socket's path must be short.
        address = f"{folder}/socket"
        command = [sys.executable, "-P", __file__, address]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, env=env, cwd=folder, text=True, **pipes) as server:
            first_line = server.stdout.readline()
            assert first_line == "ready\n", first_line + server.communicate()[0]
            yield ["-I", "-S", str(Path(__file__).with_name("fork_client.py")), address]


def import_commands():
    from wellworn.cli.group import COMMANDS

    for name in [*(f"wellworn.cli.{command}" for command in COMMANDS), *LATE_IMPORTS]:
        import_module(name)
    assert threading.active_count() == 1, "An import started a thread, so it is not safe to fork."
    gc.freeze()


def serve(address):
    """Forks for each client until stdin closes. Returns the client's connection in the fork, and None at the end."""
    children = []
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            connection, _ = listener.accept()
            pid = os.fork()
            if pid == 0:
                return connection
            connection.close()
            children = [child for child in [*children, pid] if os.waitpid(child, os.WNOHANG)[0] == 0]
    for child in children:
        os.waitpid(child, 0)
    return None


def supervise(pid, connection):
    """Sends the client the command's exit code. Kills the command if the client goes away first."""
    ended = threading.Event()

    def kill_when_abandoned():
        with suppress(ConnectionResetError, ProcessLookupError):
            connection.recv(1)
            if not ended.is_set():
                os.kill(pid, signal.SIGKILL)

    threading.Thread(target=kill_when_abandoned, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    ended.set()
    with suppress(BrokenPipeError):
        connection.sendall(str(code).encode())
    os._exit(0)


def take_clients_place(connection):
    """Takes over the client's streams, arguments, folder and environment."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 3)
    with connection.makefile("rb") as request:
        arguments, folder, env = marshal.load(request)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    tempfile.tempdir = None
    sys.path.insert(0, folder)
    sys.argv = [str(Path(sys.modules["wellworn.cli"].__file__).with_name("__main__.py")), *arguments]
    sys.modules["__main__"].__package__ = "wellworn.cli"  # click names the program by it.


def main():
    exit_code = 1

    @atexit.register  # First in, so it runs after the command's own.
    def exit_without_unloading_modules():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(exit_code)

    gc.disable()
    import_commands()
    connection = serve(sys.argv[1])
    if connection is None:
        exit_code = 0
        return
    take_clients_place(connection)
    if pid := os.fork():
        supervise(pid, connection)
    connection.close()
    try:
        import_module("wellworn.cli").main()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise
        exit_code = stop.code or 0


if __name__ == "__main__":
    main()
