"""Every action, with each kind of tab in front and with none. It works, or is refused as listed."""

import pytest

from tests.support.git import repo  # noqa: F401
from tests.support.stage import KINDS, dismiss_questions, stage  # noqa: F401

# These end the window that the test goes on with, so they come last.
ENDING = ("window.close", "app.quit")
# What an action lacks on the stage, in the words of its refusal. Any other error fails the test.
LACKS = {
    "no key to check a feed": "app.check_for_updates",
    "Only the main instance": "app.restart",
    "not a task's worktree": "git.review_task",
    "no import to undo": "settings.undo_import",
    "must keep at least one commit": "git.commit_apply",
    "still working": "chat.outside_options",
    "in plan mode": "chat.continue team.resume team.deliver",
    "No command has run": "block.attach block.copy_command block.copy_output block.explain"
    " block.rerun",
    "to attach": "chat.attach_selection",
    "nothing to compact": "chat.compact",
    "This chat is empty": "chat.delete chat.export chat.rename",
    "Nothing has been undone": "chat.redo",
    "has changed no files": "chat.undo",
    "no jump to go back": "editor.go_back",
    "Completion by a model is off": "editor.suggest",
    "No merge or rebase": "git.continue",
    "has no remote": "git.fetch git.push git.force_push",
    "no git operation to undo": "git.undo",
    "You have not changed anything yet": "git.commit_apply",
    "has no upstream": "git.pull",
    "Open a file first": "git.file_history git.open_diff git.blame",
    "has no saved changes": "git.open_diff",
    "on another host": "host.new_tmux_terminal",
    "this machine": "host.reconnect",
    "no place to go forward": "editor.go_forward",
    "no change across files": "editor.undo_files",
    "Choose an outside agent": "chat.outside_options",
    "console has no errors": "preview.fix_errors",
    "has no team": "team.graph",
    "No team is running": "team.pause",
    "Split this tab first": "terminal.broadcast",
    "Only Markdown and SVG": "viewer.beside",
}


def is_expected(error, tried):
    """An error may come late: a team's task never lets the stage settle."""
    return any(words in error and tried & set(ids.split()) for words, ids in LACKS.items())


@pytest.mark.timeout(600)
@pytest.mark.parametrize("kind", KINDS)
def test_every_action(workbench, stage, kind):  # noqa: F811
    errors, unexpected, tried = [], [], set()
    workbench.toasted.connect(lambda text, tone, _: tone == "error" and errors.append(text))
    for action in [each for each in workbench.actions if each.id not in ENDING]:
        stage.reset()
        applies = action.applies(stage.window.pane)
        tried = {action.id, *(tried if kind == "team-plan" else ())}
        stage.window.run(action.id)
        stage.check(action.id)
        if not applies:
            errors.remove(next(it for it in errors if it.startswith(f"{action.id} needs ")))
        unexpected += [(action.id, it) for it in errors if not is_expected(it, tried)]
        errors.clear()
    assert not unexpected, str(unexpected)
    stage.window.run("window.new")
    for action_id in ENDING:
        workbench.window.run(action_id)
        dismiss_questions(workbench)
