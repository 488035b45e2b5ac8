"""One PowerShell for all of it, because it takes seconds to start."""

# A code page that lacks most letters, as Windows' console has.
PROFILE = """[Console]::OutputEncoding = [Text.Encoding]::Latin1
function prompt { "$? $global:LASTEXITCODE> " }"""


def test_powershell(start, tmp_path):
    (tmp_path / "Łódź-項目 😀").mkdir()
    shell = start("pwsh", "-NoLogo", rc=PROFILE, cols=120)

    line = "sh -c 'echo 100%25; exit 3'"
    block = shell.run(line)
    assert (block.command, block.exit_code, block.output) == (line, 3, "100%25")
    assert shell.session.screen_text().endswith("\nFalse 3>")
    assert shell.run("Get-Item nothing").exit_code == 1
    assert shell.run("cd *-*").exit_code == 0
    assert shell.tracker.cwd == str(tmp_path / "Łódź-項目 😀")
    assert shell.secrets.own not in shell.run("env").output

    shell.run("$old = $function:prompt; function prompt { '(v) ' + (& $old) }")
    assert shell.run("sh -c 'exit 4'").exit_code == 4
    assert shell.session.screen_text().splitlines()[-1].count("(v)") == 1
    shell.run("function prompt { 'new> ' }")
    block = shell.run("'text'")
    assert (block.exit_code, block.output) == (0, "text")
    assert shell.session.screen_text().endswith("new> 'text'\ntext\nnew>")
    assert len(shell.tracker.blocks()) == 8
