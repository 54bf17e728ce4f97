"""Other programs that some tests need. Without one they skip, but on CI they fail."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.driving import free_port, wait_for_port


def require(program, advice, *folders):
    """The program's path, from PATH or else from one of these folders."""
    places = os.pathsep.join([os.environ.get("PATH", ""), *map(str, folders)])
    path = shutil.which(program, path=places)
    if path is None:
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse(advice)
    return Path(path)


@contextmanager
def postgres_server():
    """A connection to a new server on loopback, which is gone afterwards."""
    import psycopg  # Every test loads this module, and few need it.

    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = require("initdb", "no PostgreSQL: put its initdb and pg_ctl on PATH", *debian)
    pg_ctl = initdb.resolve().with_name("pg_ctl")
    user = "nobody" if _is_root() else None  # It refuses root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password := secrets.token_hex())
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        login = ["--username=test", "--pwfile=password", "--auth=scram-sha-256"]
        run(initdb, "--pgdata=data", "--encoding=UTF8", "--no-locale", "--no-sync", *login)
        where = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        run(pg_ctl, "start", "--pgdata=data", "--wait", "--log=log", f"--options={where}")
        try:
            with psycopg.connect(
                host="127.0.0.1", port=port, user="test", password=password, dbname="postgres",
                autocommit=True,
            ) as connection:  # fmt: skip
                yield connection
        finally:
            run(pg_ctl, "stop", "--pgdata=data", "--wait", "--mode=immediate")


@contextmanager
def mariadb_server():
    """A connection to a new server on loopback, which is gone afterwards."""
    import pymysql

    advice = "no MariaDB: put its mariadbd and mariadb-install-db on PATH"
    server, install = (
        require(name, advice, "/usr/sbin") for name in ("mariadbd", "mariadb-install-db")
    )
    port, password = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        common += ["--user=root"] if _is_root() else []
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run([install, *common, "--skip-test-db"], check=True, **quiet)
        Path(folder, "start.sql").write_text(
            "CREATE DATABASE nbviz CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON *.* TO test@'127.0.0.1' IDENTIFIED BY '{password}';\n"
        )
        where = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        start = [f"--init-file={folder}/start.sql", "--skip-name-resolve"]
        with subprocess.Popen([server, *common, *where, *start], **quiet) as process:
            try:
                wait_for_port(port, process)
                with pymysql.connect(
                    host="127.0.0.1", port=port, user="test", password=password, database="nbviz",
                    autocommit=True,
                ) as connection:  # fmt: skip
                    yield connection
            finally:
                process.kill()


def _is_root():
    return hasattr(os, "geteuid") and os.geteuid() == 0


@contextmanager
def nginx(locations, folder):
    """The port of a new server on loopback, with a certificate of its own and these locations."""
    program = require("nginx", "no nginx: put it on PATH", "/usr/sbin")
    openssl = require("openssl", "no OpenSSL: put it on PATH")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run([openssl, *certificate.split()], cwd=folder, check=True, capture_output=True)
    port, buffers = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid pid; events {{}}
        http {{
            access_log off; {" ".join(f"{name}_temp_path {name};" for name in buffers)}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;
                {locations}
            }}
        }}
    """)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            wait_for_port(port, server)
            yield port
        finally:
            server.kill()


def recalculate(workbooks, folder):
    """Has LibreOffice work these files out, and gives the paths of its copies."""
    soffice = require("soffice", "no LibreOffice: put its soffice on PATH")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", folder / "recalculated"]
    subprocess.run([soffice, profile, *convert, *workbooks], check=True, capture_output=True)
    return [folder / "recalculated" / path.name for path in workbooks]
