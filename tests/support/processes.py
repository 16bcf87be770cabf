"""`shortlist` as a process of its own, which a test can kill or freeze."""

import multiprocessing
import os
import subprocess
import sys
import threading

from server import embedded
from tests.support.waiting import until

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.support.loaded"])


def fresh(arguments, environment, folder, streams, program=("-m", "cli")):
    """A new interpreter. `streams` are the files for standard input, output and error."""
    command = [*embedded.TETHER, sys.executable, *program, *arguments]
    with streams[0].open() as typed, streams[1].open("a") as out, streams[2].open("a") as err:
        return subprocess.Popen(
            command, env=environment, cwd=folder, stdin=typed, stdout=out, stderr=err
        )


class Forked:
    """As `fresh`, from a process that has done the imports, which take a worker several seconds."""

    def __init__(self, *how):
        self._process = _FORKS.Process(target=_become_shortlist, args=how)
        self._process.start()
        self._asking = threading.Lock()  # The exit code can be read only once.
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def poll(self):
        with self._asking:
            return self._process.exitcode

    def wait(self, timeout=120):
        until(lambda: self.poll() is not None, timeout, pause=0.02)
        return self.poll()


def _become_shortlist(arguments, environment, folder, streams):
    from cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv, sys.stdin = ["shortlist", *arguments], streams[0].open()
    for number in (1, 2):
        os.dup2(os.open(streams[number], os.O_WRONLY | os.O_APPEND | os.O_CREAT), number)
    threading.Thread(target=_end_with_the_tests, daemon=True).start()
    main()


def _end_with_the_tests():
    multiprocessing.parent_process().join()
    os._exit(1)
