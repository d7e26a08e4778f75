"""A stand-in for the Hub on loopback, with as much of its protocol as the real client needs to push and pull."""

import base64
import hashlib
import json
import os
import re
import shutil
import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

TOKEN = "hf_dummy"
REPO = r"([^/]+/[^/]+)"


@dataclass
class Repo:
    private: bool = False
    commits: dict[str, dict[str, bytes]] = field(default_factory=lambda: {"0" * 40: {}})

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.commits[hashlib.sha1(repr((self.head, sorted(files))).encode()).hexdigest()] = files
        return self.head


class Hub(ThreadingHTTPServer):
    """`requests` holds each one's method and path."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large_files, self.requests = {}, {}, []

    def host(self, repo, folder, **changes):
        """Put a folder there as its author might have. A file that is changed to None is left out."""
        files = {path.name: path.read_bytes() for path in folder.iterdir()} | changes
        return self.repos.setdefault(repo, Repo()).commit({name: data for name, data in files.items() if data})


@contextmanager
def stand_in(monkeypatch):
    """A running Hub, which is the only host that the client can reach. What was pulled from it goes with it."""
    home = Path(os.environ["FIGLANG_HOME"])
    server, look_up = Hub(), socket.getaddrinfo

    def only_the_stand_in(host, port, *rest, **options):
        if (host, port) != server.server_address:
            pytest.fail(f"The client tried to reach {host}:{port}.")
        return look_up(host, port, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    for name, value in {"OFFLINE": False, "DISABLE_XET": True, "DISABLE_TELEMETRY": True}.items():
        monkeypatch.setattr(constants, f"HF_HUB_{name}", value)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
        shutil.rmtree(home / "pulled", ignore_errors=True)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self):
        path = unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, path))
        self.logged_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if self.command == "POST" and not self.logged_in:
            return self.send({"error": "Invalid credentials"}, 401)
        routes = {
            "/api/repos/create": self.create,
            "/api/validate-yaml": lambda: self.send({}),
            f"/api/models/{REPO}/preupload/main": self.preupload,
            f"/api/models/{REPO}/commit/main": self.commit,
            f"/api/models/{REPO}(?:/revision/(.+))?": self.info,
            rf"/{REPO}\.git/info/lfs/objects/batch": self.batch,
            "/large/(.+)": self.store,
            f"/{REPO}/resolve/([^/]+)/(.+)": self.download,
        }
        for pattern, route in routes.items():
            if match := re.fullmatch(pattern, path):
                return route(*match.groups())
        self.send({"error": "Not found"}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = respond

    def send(self, content, status=200, headers=()):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(data)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(asked.get("private") or asked.get("visibility") == "private"))
        self.send({"url": f"{self.server.url}/{name}"}, status)

    def info(self, name, revision):
        repo = self.server.repos.get(name)
        if repo is None or (repo.private and not self.logged_in):
            return self.send({"error": "Repository not found"}, 404, [("X-Error-Code", "RepoNotFound")])
        commit = repo.head if revision in (None, "main") else revision
        if commit not in repo.commits:
            return self.send({"error": "Revision not found"}, 404, [("X-Error-Code", "RevisionNotFound")])
        files = [{"rfilename": file, "size": len(data)} for file, data in repo.commits[commit].items()]
        self.send({"id": name, "sha": commit, "private": repo.private, "siblings": files})

    def download(self, name, commit, file):
        data = self.server.repos[name].commits[commit][file]
        self.send(data, headers=[("X-Repo-Commit", commit), ("ETag", hashlib.sha256(data).hexdigest())])

    def preupload(self, name):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".safetensors") else "regular" for path in paths}
        self.send({"files": [{"path": path, "uploadMode": modes[path], "shouldIgnore": False} for path in paths]})

    def batch(self, name):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            item["actions"] = {"upload": {"href": f"{self.server.url}/large/{item['oid']}"}}
        self.send({"objects": objects})

    def store(self, oid):
        self.server.large_files[oid] = self.body
        self.send({})

    def commit(self, name):
        repo = self.server.repos[name]
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.server.large_files[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]
        commit = repo.commit(files)
        self.send({"commitOid": commit, "commitUrl": f"{self.server.url}/{name}/commit/{commit}"})
