"""A stand-in for the model hub, on loopback: mock_hub.py FOLDER.

It serves FOLDER/OWNER/NAME/REVISION/FILE, prints its port, and logs each
request's path and token to FOLDER/log. Some owners misbehave, as named.
A second port stands for the host that keeps the large files.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

ROOT = Path(sys.argv[1])
FAULTS = [(429,), (503,), (200, b"cut", 9)]
DROPS = [None, 408]
LIMITS = ['"api";r=0;t=1']


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        token = self.headers.get("Authorization")
        with open(ROOT / "log", "a") as log:
            print(self.path, token, file=log)
        if self.path.startswith("/api/models/mirror/"):
            top = ROOT / "mirror" / self.path.split("/")[4] / "main"
            files = [{"rfilename": str(f.relative_to(top))} for f in top.rglob("*")]
            self.answer(200, json.dumps({"siblings": files}).encode())
            return
        _, owner, name, _, revision, file = self.path.split("/", 5)
        top = ROOT / owner / name / revision
        path = top / file
        if owner == "flaky" and FAULTS:
            self.answer(*FAULTS.pop(), **{"Retry-After": 0})
        elif owner == "dropping" and DROPS:
            if status := DROPS.pop():
                self.answer(status)
        elif owner == "limited" and LIMITS:
            self.answer(429, RateLimit=LIMITS.pop())
        elif owner == "quoting":
            self.answer(400, **{"X-Error-Message": f"No http://ann:{'secret' * 50}@{self.headers['Host']}/x here."})
        elif owner == "gated":
            self.answer(403, **{"X-Error-Code": "GatedRepo", "X-Error-Message": "Accept the licence first."})
        elif owner == "refusing":
            self.answer(int(name))
        elif owner == "unknown":
            self.answer(404, **{"X-Error-Code": "RepoNotFound"})
        elif token == "Bearer expired":
            self.answer(401, **{"X-Error-Message": "Invalid credentials in Authorization header"})
        elif owner == "elsewhere":
            place = self.path.replace(owner, "refusing" if name.isdigit() else "acme")
            self.answer(302, Location=f"http://ann:secret@127.0.0.1:{file_host.server_port}{place}")
        elif owner in ("renamed", "respelled"):
            host = f"http://{self.headers['Host']}" * (owner == "respelled")
            self.answer(307, Location=host + self.path.replace(owner, "refusing"))
        elif owner in ("mirror", "proxy") and (not path.exists() or file.startswith("lost/")):
            self.answer(404)
        elif owner == "pinned" and revision == "main":
            self.answer(200, path.read_bytes(), **{"X-Repo-Commit": "a" * 40})
        elif owner == "moved":
            self.answer(307, Location=self.path.replace("moved", "acme"))
        elif not top.parent.is_dir() or (owner == "private" and token != "Bearer sesame"):
            self.answer(401)
        elif not path.exists():
            self.answer(404, **{"X-Error-Code": "EntryNotFound" if top.is_dir() else "RevisionNotFound"})
        elif file == "tokenizer_config.json" and owner == "failing":
            self.answer(500)
        elif file == "tokenizer_config.json" and owner == "stalling":
            time.sleep(60)
        else:
            self.answer(200, path.read_bytes(), missing=9 * (owner == "cut"))

    def answer(self, status, body=b"", missing=0, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body) + missing, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


server, file_host = (ThreadingHTTPServer(("127.0.0.1", 0), Hub) for _ in range(2))
Thread(target=file_host.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
server.serve_forever()
