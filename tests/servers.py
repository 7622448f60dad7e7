"""A PostgreSQL and a Redis of the tests' own, on free loopback ports, in temporary folders."""

import os
import secrets
import shutil
import signal
import subprocess
from importlib.util import find_spec
from pathlib import Path

from tests.requirements import require
from tests.site import Process, free_port


class Server:
    def __init__(self, folder):
        self.folder, self.port = Path(folder), free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()


class Postgres(Server):
    def __init__(self, folder, *settings):
        super().__init__(folder)
        self.settings = settings
        require(find_spec("psycopg"), "psycopg", "pip install '.[deploy]'")
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        require(initdb, "PostgreSQL", "apt install postgresql")
        self.programs = Path(initdb).resolve().parent
        self.options = {"cwd": folder}
        # PostgreSQL refuses to run as root.
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
            self.options["user"] = "postgres"
        options = ["--no-sync", "--auth=trust", "--username=evalsite", "--encoding=UTF8"]
        command = [self.programs / "initdb", *options, "--no-locale", "data"]
        subprocess.run(command, check=True, capture_output=True, **self.options)

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        command += ["-p", str(self.port), *self.settings]
        self.process = Process(command, self.folder / "log", **self.options)
        self.process.wait_for("ready to accept connections")

    def crash(self):
        """With no checkpoint, so that the next start must recover from the log."""
        self.process.stop(signal.SIGQUIT)

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "evalsite"]
        subprocess.run([self.programs / "createdb", *address, name], check=True)
        return f"postgres://evalsite:unchecked@127.0.0.1:{self.port}/{name}"


class Redis(Server):
    def __init__(self, folder):
        super().__init__(folder)
        require(find_spec("redis"), "The Redis client", "pip install '.[deploy]'")
        self.program = require(shutil.which("redis-server"), "Redis", "apt install redis-server")
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = Process(command, self.folder / "redis.log", cwd=self.folder)
        self.process.wait_for("Ready to accept connections")

    def crash(self):
        """It saves nothing, so every message is lost."""
        self.process.stop(signal.SIGKILL)

    def messages(self):
        from redis import Redis

        with Redis.from_url(self.url) as client:
            return client.llen("evalsite")
