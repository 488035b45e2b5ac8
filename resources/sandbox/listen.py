"""Runs in the sandbox's network: listen.py SOCKET PORT...

Opens the ports there and hands them to the proxy outside, which serves them.
"""

import socket
import sys

with socket.socket(socket.AF_UNIX) as proxy:
    proxy.connect(sys.argv[1])
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in sys.argv[2:]]
    socket.send_fds(proxy, [b"L"], [listener.fileno() for listener in listeners])
