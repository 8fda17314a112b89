"""The lab's own command, with more addresses: one lets time pass, and two look at its memory."""

import ctypes
import gc

from starlette.responses import JSONResponse
from starlette.routing import Route
from streamlit.runtime import Runtime

from core import cli
from core.data.table import OWN_TABLE, Table
from ui import locker, server


def wait(request):
    """As if this many seconds had passed. Returns how many tabs with a locker are still connected."""
    seconds = request.path_params["seconds"]
    with locker._lock:
        for kept in locker._lockers.values():
            kept._last_seen -= seconds
            for holder in kept._holders.values():
                holder.last_seen -= seconds
    if seconds > 120:
        Runtime.instance()._session_mgr._session_storage._cache.clear()
    locker.sweep()
    return JSONResponse(sum(len(kept._holders) for kept in locker._lockers.values()))


def traces(request):
    """Each visitor's table, and the start of each text with the word. All is backwards, so as to leave no new trace."""
    word = request.path_params["word"][::-1]
    found, things = set(), gc.get_objects()
    for thing in things:
        if type(thing) is Table and thing.id == OWN_TABLE:
            found.add("Table"[::-1])
        for part in gc.get_referents(thing):
            if type(part) in (dict, tuple) and not gc.is_tracked(part):
                things.append(part)
            elif type(part) is bytes and word.encode() in part:
                found.add(part[:40].decode("latin-1")[::-1])
            elif type(part) is str and word in part and part is not word:
                found.add(part[:40][::-1])
    things.clear()
    return JSONResponse(sorted(found))


def heaps(request):
    """glibc lists them in the log."""
    ctypes.CDLL(None).malloc_stats()
    return JSONResponse(None)


if __name__ == "__main__":
    server.ROUTES += [Route("/probe/wait/{seconds:int}", wait), Route("/probe/traces/{word}", traces)]
    server.ROUTES.append(Route("/probe/heaps", heaps))
    cli.main()
