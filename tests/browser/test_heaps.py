import platform

import pytest


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc gives each thread a heap.")
def test_the_servers_threads_share_their_heaps(server):
    server.probe("heaps")
    # A library may start a thread as it is imported.
    assert 1 <= server.log.count("Arena ") <= 3
