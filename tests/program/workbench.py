"""A running `cltutor serve`, as its page and others speak to it."""

import http.client
import json
import time
from urllib.parse import urlsplit

from support import User


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.address + process.stdout.read()
        self.port = urlsplit(self.address).port
        self.token = urlsplit(self.address).path.strip("/")

    def ask(self, path, body=None, method=None, **headers):
        """The status, the body and the headers. `path` is sent as it is."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if body is not None:
            headers.setdefault("Content-Type", "application/json")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        try:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read().decode(errors="replace"), reply.headers
        finally:
            connection.close()

    def call(self, name, status=200, **question):
        got, text, _ = self.ask(f"/{self.token}/api/{name}", json.dumps(question))
        assert got == status, (got, text)
        return json.loads(text) if status == 200 else text

    def states(self, exercise, since=0):
        deadline = time.monotonic() + 600
        while True:
            assert time.monotonic() < deadline, "it never happened"
            state = self.call("state", exercise=exercise, since=since)
            since = state["revision"]
            yield state

    def checked(self, exercise, after=0):
        """The state at the end of the first check whose number is above `after`."""
        return next(state for state in self.states(exercise)
                    if state["check"]["number"] > after and state["check"]["status"] != "running")

    def experiment(self, source, status=200, **fields):
        plain = {"kernel": "", "global": "64", "local": "32", "options": "", "arguments": {}}
        fields = {name.rstrip("_"): value for name, value in fields.items()}
        return self.call("experiment", status, **{**plain, **fields, "source": source})

    def recording(self, **wish):
        return json.loads(self.call("footage", **wish)["recording"])


class Student(User):
    """Somebody whose workspace is `work`."""

    def serve(self, *options):
        return Server(self.start("--workspace", "work", "serve", "--no-browser", *options))
