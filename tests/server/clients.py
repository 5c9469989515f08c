"""Small clients of both protocols, and a server to try them on. A struct is a dict by field number."""

import contextlib
import os
import socket
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

HQLC = os.environ["HQLC"]
BOOL, BYTE, DOUBLE, I16, I32, I64, STRING, STRUCT, MAP, LIST = 2, 3, 4, 6, 8, 10, 11, 12, 13, 15
NUMBERS = {BOOL: "?", BYTE: "b", DOUBLE: "d", I16: "h", I32: "i", I64: "q"}
RUNNING, FINISHED, CANCELLED, FAILED, TIMED_OUT = 1, 2, 3, 5, 8


class Short(int):
    pass


class Long(int):
    pass


class Map(dict):
    pass


TYPES = {bool: BOOL, Short: I16, int: I32, Long: I64, str: STRING, bytes: STRING}
TYPES |= {dict: STRUCT, Map: MAP, list: LIST}


class RefusedError(Exception):
    """Its arguments are those of the server's error."""


def encode(value):
    kind = TYPES[type(value)]
    if kind in NUMBERS:
        return struct.pack(">" + NUMBERS[kind], value)
    if kind == STRING:
        data = value.encode() if isinstance(value, str) else value
        return struct.pack(">i", len(data)) + data
    if kind == LIST:
        element = TYPES[type(value[0])] if value else STRING
        return struct.pack(">bi", element, len(value)) + b"".join(map(encode, value))
    if kind == MAP:
        pairs = b"".join(encode(key) + encode(item) for key, item in value.items())
        return struct.pack(">bbi", STRING, STRING, len(value)) + pairs
    fields = (struct.pack(">bh", TYPES[type(v)], n) + encode(v) for n, v in value.items())
    return b"".join(fields) + b"\0"


def unpack(stream, layout):
    size = struct.calcsize(">" + layout)
    data = stream.read(size)
    if len(data) < size:
        raise ConnectionError("the server closed the connection")
    return struct.unpack(">" + layout, data)


def decode(stream, kind):
    if kind in NUMBERS:
        return unpack(stream, NUMBERS[kind])[0]
    if kind == STRING:
        return stream.read(unpack(stream, "i")[0])
    if kind == LIST:
        element, size = unpack(stream, "bi")
        if element in NUMBERS:
            return list(unpack(stream, f"{size}{NUMBERS[element]}"))
        return [decode(stream, element) for _ in range(size)]
    if kind == MAP:
        key, item, size = unpack(stream, "bbi")
        return Map((decode(stream, key), decode(stream, item)) for _ in range(size))
    fields = {}
    while kind := unpack(stream, "b")[0]:
        number = unpack(stream, "h")[0]
        fields[number] = decode(stream, kind)
    return fields


class Thrift:
    """With `login`, a user and a password, it speaks SASL PLAIN."""

    def __init__(self, port, login=None, tls=None):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.stream = self.socket.makefile("rb")
        self.is_framed = login is not None
        if login:
            self.socket.sendall(b"\1" + encode("PLAIN") + b"\2" + encode("\0".join(["", *login])))
            status, message = unpack(self.stream, "b")[0], decode(self.stream, STRING)
            if status != 5:
                self.close()
                raise RefusedError(message.decode())

    def close(self):
        self.stream.close()
        self.socket.close()

    def call(self, method, *arguments):
        """Raises RefusedError with the number of the declared exception, or 0 for another."""
        message = b"\x80\1\0\1" + encode(method) + encode(0) + encode(dict(enumerate(arguments, 1)))
        self.socket.sendall(encode(message) if self.is_framed else message)
        kind = unpack(self.stream, "7xb" if self.is_framed else "3xb")[0]
        decode(self.stream, STRING), decode(self.stream, I32)
        answer = decode(self.stream, STRUCT)
        if kind == 3:
            raise RefusedError(0, answer[1].decode())
        for number in answer.keys() - {0}:
            raise RefusedError(number, answer[number][1].decode())
        return answer.get(0)


def cells_of(column):
    ((member, content),) = column.items()
    nulls = int.from_bytes(content[2], "little")
    values = [each.decode() for each in content[1]] if member == 7 else content[1]
    return [None if nulls >> i & 1 else each for i, each in enumerate(values)]


class Hive(Thrift):
    def open(self, configuration=()):
        self.session = self.request("OpenSession", {1: 9, 4: Map(configuration)})[3]
        return self

    def request(self, method, fields):
        """Raises RefusedError with the SQL state, the error's code and its message."""
        reply = self.call(method, fields)
        if reply[1][1] != 0:
            raise RefusedError(reply[1][3].decode(), reply[1][4], reply[1][5].decode())
        return reply

    def start(self, sql, wait=True, settings=(), timeout=0):
        fields = {1: self.session, 2: sql, 3: Map(settings), 4: not wait, 5: Long(timeout)}
        return self.request("ExecuteStatement", fields)[2]

    def final_state(self, operation):
        while (state := self.request("GetOperationStatus", {1: operation})[2]) in (RUNNING, 7):
            pass
        return state

    def fetch(self, operation, rows=1000, orientation=0, log=False):
        fields = {1: operation, 2: orientation, 3: Long(rows), 4: Short(log)}
        return list(zip(*map(cells_of, self.request("FetchResults", fields)[3][3]), strict=True))

    def drain(self, operation):
        rows = []
        while operation[3] and (more := self.fetch(operation)):
            rows += more
        self.request("CloseOperation", {1: operation})
        return rows

    def run(self, sql, **options):
        return self.drain(self.start(sql, **options))

    def metadata(self, method, fields=None):
        return self.drain(self.request(method, {1: self.session} | (fields or {}))[2])


class ServerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, *arguments, command=("serve",)):
        self.server = self.enterContext(
            subprocess.Popen(
                [HQLC, *command, "--port", "0", *arguments],
                cwd=self.folder,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        self.addCleanup(self.server.kill)
        line = self.server.stderr.readline()
        self.assertRegex(line, r"^Listening on \S+://127\.0\.0\.1:\d+$")
        self.port = int(line.rsplit(":", 1)[1])

    def connect(self, kind=Hive, **options):
        return self.enterContext(contextlib.closing(kind(self.port, **options)))

    def hqlc(self, *arguments, status=0, **options):
        result = subprocess.run(
            [HQLC, *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            timeout=60,
            **options,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout if status == 0 else result.stderr

    def refusal(self, function, *arguments, **options):
        with self.assertRaises(RefusedError) as caught:
            function(*arguments, **options)
        return caught.exception.args
