"""Just enough of an editor to talk to `hqlc lsp`."""

import json
import subprocess
from pathlib import Path


class Client:
    def __init__(self, hqlc):
        self.process = subprocess.Popen(
            [hqlc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/"
        )
        self.notifications = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.__exit__(*error)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def notify(self, method, params=None, **more):
        self.send(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()
        )

    def request(self, method, params=None):
        """The response. Notifications that come before it are kept."""
        self.notify(method, params, id=1)
        while "method" in (message := self.receive()):
            self.notifications.append(message)
        return message

    def initialize(self, root: Path):
        return self.request("initialize", {"rootUri": root.as_uri(), "capabilities": {}})

    def diagnostics(self, uri):
        """The next that are published for the document."""
        while True:
            message = self.receive()
            if message["method"].endswith("publishDiagnostics") and message["params"]["uri"] == uri:
                return message["params"]["diagnostics"]
            self.notifications.append(message)

    def open(self, uri, text):
        self.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": text}})
        return self.diagnostics(uri)

    def change(self, uri, *changes):
        params = {"textDocument": {"uri": uri}, "contentChanges": changes}
        self.notify("textDocument/didChange", params)
        return self.diagnostics(uri)
