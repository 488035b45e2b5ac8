import sys

from terax_qt.hosts.keeper.server import serve

serve(*sys.argv[1:])
