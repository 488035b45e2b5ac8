"""What happens to a message between Enter and the agent: commands, mentions and edits."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from terax_qt.agent.messages import MessageDraft
from terax_qt.core.cancel import Cancel
from terax_qt.features.chat.composer import templates
from terax_qt.features.chat.composer.composer import Composer
from terax_qt.features.chat.library import Library
from terax_qt.features.chat.session import ChatController
from terax_qt.features.chat.transcript.timeline import UserEntry
from terax_qt.ui.workbench import Window

TEAM = "/team "


class Sender(QObject):
    """Expands a draft and sends it."""

    sent = Signal()
    needs_model = Signal()

    def __init__(
        self, window: Window, session: ChatController, composer: Composer, library: Library
    ) -> None:
        super().__init__(composer)
        self._window, self._session, self._composer = window, session, composer
        self._workbench = window.workbench
        self._commands = {"compact": session.compact, "new": library.new}
        self._commands |= {"undo": session.undo, "redo": session.redo}
        composer.completions.more_commands = session.commands
        composer.submitted.connect(self._submit)

    def send(self, draft: MessageDraft, replacing: int | None = None) -> None:
        if not self._session.model:
            self._composer.restore(draft)
            self._composer.show_problem("Choose a model first. Your message is kept.")
            self.needs_model.emit()
            return
        if replacing is not None and self._session.busy:
            self._composer.begin_editing(replacing, draft)
            self._composer.show_problem("The agent is still working. Stop it first.")
            return
        self._session.send(draft, replacing)
        self.sent.emit()

    def edit(self, turn: int) -> None:
        if self._session.busy:
            self._workbench.toast("The agent is still working. Stop it first.", "warning")
            return
        for entry in self._session.timeline.entries:
            if isinstance(entry, UserEntry) and entry.message.turn == turn:
                text = TEAM * entry.to_team + entry.message.text
                self._composer.begin_editing(turn, MessageDraft(text, entry.message.attachments))
                return

    def _submit(self, draft: MessageDraft, replacing: int | None) -> None:
        name, rest = templates.split_command(draft.text)
        if name in self._commands or (name == "plan" and not rest):
            self._composer.restore(draft._replace(text=rest))
            self._commands.get(name, partial(self._session.set_mode, "plan"))()
            return
        if name == "plan":
            self._session.set_mode("plan")
            draft = draft._replace(text=rest)
        if name == "team" and not rest:
            self._composer.restore(draft._replace(text=TEAM))
            self._composer.show_problem("Type the team's goal after /team.")
            return
        lead, text = (TEAM, rest) if name == "team" else ("", draft.text)

        host, folder = self._window.host, self._window.root
        editor = self._composer.editor_chip.capture() if replacing is None else None
        already_sent = self._session.timeline.attachments

        def expand(_: Cancel) -> templates.Expanded:
            message = templates.expand(text, host, folder, self._session.commands())
            if editor and (state := editor.attachment(already_sent)):
                message.attachments.append(state)
            return message

        def expanded(message: templates.Expanded) -> None:
            new = (one for one in message.attachments if one not in draft.attachments)
            self.send(MessageDraft(lead + message.text, (*draft.attachments, *new)), replacing)

        def failed(error: Exception) -> None:
            self._composer.restore(draft)
            self._composer.show_problem(error)

        self._workbench.tasks.run(expand, expanded, failed, owner=self, lane=self)
