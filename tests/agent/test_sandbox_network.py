"""The sandbox reaches the allowed domains, and nothing else."""

from contextlib import closing

import pytest

from terax_qt.core.schema import agent
from terax_qt.shell.sandbox.proxy import DomainRefused, permitted_addresses
from tests.support.model_server import ModelServer

PUBLIC = "93.184.216.34"
DOMAINS = ["a.example", "*.b.example", " HTTPS://C.Example./ ", "d.example:8443", "[bad"]


@pytest.mark.parametrize(
    ("name", "port"),
    [("a.example", 443), ("A.Example.", 80), ("x.y.b.example", 443), ("c.example", 443)],
)
def test_an_allowed_name_is_looked_up(name, port):
    assert permitted_addresses(name, port, DOMAINS, lambda *_: [PUBLIC]) == [PUBLIC]


@pytest.mark.parametrize(
    ("name", "port"),
    [
        *((name, 443) for name in ("x.a.example", "b.example", "xb.example", "d.example", "")),
        *(("a.example", 22), ("a.example.net", 443), (PUBLIC, 443)),
    ],
)
def test_another_name_is_refused_before_any_lookup(name, port):
    with pytest.raises(DomainRefused, match=r"not in agent\.sandbox_domains"):
        permitted_addresses(name, port, DOMAINS, lambda *_: pytest.fail("it was looked up"))


@pytest.mark.parametrize("address", ["127.0.0.1", "10.0.0.1", "169.254.0.1", "::ffff:10.0.0.1"])
def test_an_allowed_name_may_not_lead_to_a_private_address(address):
    with pytest.raises(DomainRefused, match="private address"):
        permitted_addresses("a.example", 443, DOMAINS, lambda *_: [PUBLIC, address])


FETCH = """
import http.client, os, sys, urllib.error, urllib.parse, urllib.request
proxy = urllib.parse.urlsplit(os.environ["https_proxy"])
for root in sys.argv[1:]:
    try:
        print(urllib.request.urlopen(root + "/v1/models").status)
    except urllib.error.URLError:
        print("refused")
    tunnel = http.client.HTTPConnection(proxy.hostname, proxy.port)
    tunnel.set_tunnel(urllib.parse.urlsplit(root).netloc)
    try:
        tunnel.request("GET", "/v1/models")
        print(tunnel.getresponse().status)
    except OSError:
        print("closed")
"""


def test_a_sandboxed_program_reaches_only_the_allowed_server(local_rig):
    rig = local_rig
    with closing(ModelServer()) as allowed, closing(ModelServer()) as other:
        rig.settings.override(agent.SANDBOX_DOMAINS, [allowed.root])
        rig.write({"fetch.py": FETCH})
        rig.open().mode = "auto"
        result = rig.call("run_command", command=f"python3 fetch.py {allowed.root} {other.root}")
    assert not rig.user.asked and "200\n200\nrefused\nclosed" in result.output
