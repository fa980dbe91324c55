"""Forks a new process for each case, from a Python that has started but has run no student's code.

Python imports this while it starts. Each fork returns from `fork_for_each_case`, and Python then
runs the program in it as it would have anyway. `Fork` in `series.rs` describes the messages.
"""

import _socket
import gc
import os
import sys

STREAM_COUNT = 3
DESCRIPTOR_BYTES = 4
LENGTH_BYTES = 8


def receive_order(channel: _socket.socket) -> "tuple[list[int], list[bytes]]":
    """Returns the case's streams, and its arguments and variables."""
    room = _socket.CMSG_SPACE(STREAM_COUNT * DESCRIPTOR_BYTES)
    length, ancillary, _, _ = channel.recvmsg(LENGTH_BYTES, room, _socket.MSG_WAITALL)
    if not ancillary:
        os._exit(0)
    body = channel.recv(int.from_bytes(length, "little"), _socket.MSG_WAITALL)
    return memoryview(ancillary[0][2]).cast("i").tolist(), body.split(b"\0")[:-1]


def become_case(streams: "list[int]", settings: "list[bytes]", working_folder: str) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(working_folder)
    for setting in map(os.fsdecode, settings):
        if setting.startswith("a"):
            sys.argv.append(setting[1:])
            getattr(sys, "orig_argv", []).append(setting[1:])
        else:
            name, _, value = setting[1:].partition("=")
            os.environ[name] = value


def fork_for_each_case(socket_number: int) -> None:
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, socket_number)
    # The folder and the streams that Python started with are the first case's, and must be let go.
    working_folder = os.getcwd()
    os.chdir("/")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in range(STREAM_COUNT):
        os.dup2(nowhere, number)
    os.close(nowhere)
    # A fork would otherwise copy every page of these objects when it collects its garbage.
    gc.freeze()
    while True:
        streams, settings = receive_order(channel)
        case = os.fork()
        if case == 0:
            channel.close()
            become_case(streams, settings, working_folder)
            return
        for stream in streams:
            os.close(stream)
        _, status = os.waitpid(case, 0)
        channel.sendall(status.to_bytes(4, "little"))
