"""Starts the tests' processes as forks of one that has the libraries loaded already.

Importing them takes most of a short command's time. `start` writes two programs, `frontdesk` and
`python`, that hand their arguments, environment and streams to such a fork, pass signals on to it,
and exit as it does. A test of what a new interpreter imports, or of a process's own
lifetime, must use `sys.executable` instead.
"""

import atexit
import gc
import marshal
import os
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

PACKAGES = ["agents", "common", "frontdesk", "router", "specialists", "tools", "workflows"]
LIBRARIES = [
    *("filelock", "jsonschema", "mcp.server", "openai.resources.chat", "pint", "ruamel.yaml"),
    *("sklearn.svm", "tenacity", "uvicorn.protocols.http.auto", "yaml"),
]
LAUNCHER = """#!{python} -IS
import _signal, _socket, array, marshal, os, sys
server = _socket.socket(_socket.AF_UNIX)
server.connect({address!r})
streams = _socket.SOL_SOCKET, _socket.SCM_RIGHTS, array.array("i", [0, 1, 2])
server.sendmsg([b"."], [streams])
server.sendall(marshal.dumps((sys.argv, dict(os.environ), os.getcwd())))
pid, signals = int.from_bytes(server.recv(4)), [_signal.SIGKILL]
for number in _signal.SIGINT, _signal.SIGTERM, _signal.SIGHUP, _signal.SIGWINCH:
    _signal.signal(number, lambda number, _: signals.append(number) or os.kill(pid, number))
if status := server.recv(1):
    os._exit(status[0])
_signal.signal(signals[-1], _signal.SIG_DFL) if signals[1:] else None
os.kill(os.getpid(), signals[-1])
"""


@contextmanager
def start():
    """The folder of the two programs. They work until the block ends."""
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/socket")
        listener.listen(64)
        for program in Path(folder, "frontdesk"), Path(folder, "python"):
            program.write_text(LAUNCHER.format(python=sys.executable, address=address))
            program.chmod(0o700)
        command = [sys.executable, "-P", __file__, str(listener.fileno())]
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            listener.close()
            yield folder


def serve(listener):
    """Fork for each connection, until stdin closes. Nothing is loaded before the first."""
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        if "frontdesk" not in sys.modules:
            preload()
        with listener.accept()[0] as launcher:
            if not os.fork():
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                run_for(launcher)


def preload():
    for package in map(import_module, PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for library in LIBRARIES:
        import_module(library)
    import_module("tools.units").units(1, "km", "m")  # Pint reads its definitions
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that finished forks need no waiting for


def run_for(launcher):
    _, streams, *_ = socket.recv_fds(launcher, 1, 3)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    argv, environment, folder = marshal.load(launcher.makefile("rb"))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    time.tzset()
    launcher.sendall(os.getpid().to_bytes(4))
    # A launcher that is killed takes its fork with it.
    threading.Thread(target=lambda: launcher.recv(1) or os._exit(1), daemon=True).start()
    status = 1
    try:
        run_program(argv)
        status = 0
    except SystemExit as exit:
        if isinstance(exit.code, str):
            print(exit.code, file=sys.stderr)
        else:
            status = exit.code or 0
    except BaseException:  # noqa: BLE001 - shown as the interpreter would show it
        traceback.print_exc()
    finally:
        threading._shutdown()
        atexit._run_exitfuncs()
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        launcher.sendall(bytes([status]))
        os._exit(0)


def run_program(argv):
    if Path(argv[0]).name == "frontdesk":
        sys.argv = argv
        import_module("frontdesk.cli.main").main()
    elif argv[1] == "-c":
        sys.path.insert(0, "")
        exec(argv[2], vars(sys.modules["__main__"]))
    else:
        sys.argv = argv[1:]
        sys.path.insert(0, str(Path(argv[1]).absolute().parent))
        runpy.run_path(argv[1], run_name="__main__")


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
