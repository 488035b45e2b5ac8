from tests.agent.conftest import host, local_rig, talk
from tests.support.git import repo

__all__ = ["host", "local_rig", "repo", "talk"]
