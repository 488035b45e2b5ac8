"""A custom agent's header is YAML, and a mistake in it never leaves the agent without limits."""

import pytest

from terax_qt.agent.profiles import parse_profile
from terax_qt.core.errors import TeraxError


@pytest.mark.parametrize(
    "header",
    [
        "---\nmode: plan\ntools: read_file, fs_grep\n---",
        "---\n  mode: plan\n  tools: [read_file, fs_grep]\n---",
        "  ---\n  Mode: 'Plan' # only looks\n  tools:\n    - read_file\n    - fs_grep\n  ---",
        "\n---\r\ndescription: Finds: #1\r\nmode: plan\r\ntools: read_file fs_grep\r\n---",
    ],
)
def test_the_limits_hold_however_the_header_is_written(header):
    profile = parse_profile(f"{header}\nThe prompt.")
    assert (profile.mode, profile.tools) == ("plan", {"read_file", "fs_grep"})
    assert profile.prompt == "The prompt." and profile.description in ("", "Finds: #1")


@pytest.mark.parametrize(
    "header",
    [
        '---\nmode = "plan"\n---',
        '---\ndescription: x\nmode = "plan"\n---',
        '---\ndescription: x\n  mode = "plan"\n---',
        "---\ndescription: x\n  mode: plan\n---",
        '+++\nmode = "plan"\n+++',
        "---\nmode: plan",
        "---\ntools:\n  write_file: false\n---",
    ],
)
def test_any_other_header_is_refused(header):
    with pytest.raises(TeraxError):
        parse_profile(f"{header}\nThe prompt.")
