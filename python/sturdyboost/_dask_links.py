"""Sums over the Dask workers of one fit.

The workers form a binary tree. Each link is a connection that Dask makes, on the worker's own port
and under the cluster's TLS, and then hands to the training thread: a fit sends a message for every
split, and passing each through the event loop would take longer than finding the split.
"""

import socket
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from distributed import Worker
from distributed.comm.core import connect

from . import _core
from ._types import Array


class LinkClosed(ConnectionError):
    """Another worker has left the fit, or the client has given it up."""


class Links:
    """One worker's connections to its parent and children."""

    def __init__(self) -> None:
        self.parent: socket.socket | None = None
        self.children: list[socket.socket] = []
        self._stopped = False

    def sum(self, values: Array) -> None:
        """Replaces each number by its sum over all workers: up the tree, and down again."""
        if self._stopped:
            raise LinkClosed
        try:
            for child in self.children:
                values += _receive(child, np.empty_like(values))
            if self.parent:
                self.parent.sendall(values.data)
                _receive(self.parent, values)
            for child in self.children:
                child.sendall(values.data)
        except OSError as error:
            raise LinkClosed from error

    def close(self) -> None:
        """Any thread may call this. It wakes those that wait on a link, at both its ends."""
        self._stopped = True
        for link in filter(None, [self.parent, *self.children]):
            with suppress(OSError):  # The other end was first.
                # A TLS socket's own shutdown would drop its encryption under the training thread.
                socket.socket.shutdown(link, socket.SHUT_RDWR)

    def __del__(self) -> None:
        for link in filter(None, [self.parent, *self.children]):
            link.close()


_OPEN: dict[tuple[str, str], Links] = {}
"""By fit and worker."""


def links_of(fit: str, worker: Worker) -> Links:
    try:
        return _OPEN[fit, worker.address]
    except KeyError:
        raise LinkClosed from None


def await_children(fit: str, version: str, dask_worker: Worker) -> None:
    if version != _core.VERSION:
        raise RuntimeError(f"a worker has sturdyboost {_core.VERSION}, and the client {version}")
    links = _OPEN[fit, dask_worker.address] = Links()

    async def accept(comm: Any) -> None:
        await comm.write("accepted")
        links.children.append(_take_socket(comm))

    dask_worker.handlers[fit] = accept


async def connect_to_parent(fit: str, team: list[str], dask_worker: Worker) -> None:
    if (rank := team.index(dask_worker.address)) == 0:
        return
    comm = await connect(team[(rank - 1) // 2], **dask_worker.connection_args)
    await comm.write({"op": fit, "reply": False})
    await comm.read()
    links_of(fit, dask_worker).parent = _take_socket(comm)


def close_links(fit: str, dask_worker: Worker) -> None:
    dask_worker.handlers.pop(fit, None)
    if links := _OPEN.pop((fit, dask_worker.address), None):
        links.close()


def _take_socket(comm: Any) -> socket.socket:
    """Leaves the comm a spare socket to close in its place."""
    stream = comm.stream
    taken: socket.socket = stream.socket
    stream.io_loop.remove_handler(taken)
    stream.socket = socket.socket()
    comm.abort()
    taken.setblocking(True)
    if sys.platform == "linux":
        # Dask's limit on unread data would end a link whose other end is only busy. Its keep-alive
        # probes, and the scheduler, still find one that is gone.
        taken.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)
    return taken


def _receive(link: socket.socket, values: Array) -> Array:
    unfilled = values.view(np.uint8).data
    while unfilled:
        if not (count := link.recv_into(unfilled)):
            raise LinkClosed
        unfilled = unfilled[count:]
    return values
