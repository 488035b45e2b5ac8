"""The small lists that the panel offers: modes, agents, allow rules and new templates."""

import re
from functools import partial

from terax_qt.agent.acp.agents import PREFIX, Option
from terax_qt.agent.events import Mode
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.core.schema import acp
from terax_qt.features.chat.composer import templates
from terax_qt.features.chat.session import ChatController
from terax_qt.ui import dialogs
from terax_qt.ui.picker import Item, Picker
from terax_qt.ui.workbench import Window

MODES: dict[Mode, Item] = {
    "plan": Item("Plan", "plan", "Only reads, then proposes a plan", icon="map-trifold"),
    "ask": Item("Ask", "ask", "Asks before each edit and command", icon="shield-check"),
    "edits": Item("Edits", "edits", "Edits freely; asks before commands", icon="pencil-simple"),
    "auto": Item("Auto", "auto", "Edits, and runs commands in the sandbox", icon="lightning"),
}


class Choices:
    """Opens the chat panel's pickers."""

    def __init__(self, window: Window, session: ChatController) -> None:
        self._window, self._session = window, session
        self._workbench = window.workbench

    def pick_mode(self) -> Picker:
        items = dict(MODES)
        if self._session.sandboxed is False:
            items["auto"] = items["auto"]._replace(detail="No sandbox here, so commands still ask")
        current = [*items].index(self._session.mode)
        title = "What may the agent do?"
        return Picker(
            self._window, title, self._session.set_mode, [*items.values()], current=current
        )

    def cycle_mode(self) -> None:
        modes = [*MODES]
        self._session.set_mode(modes[(modes.index(self._session.mode) + 1) % len(modes)])

    def pick_agent(self) -> Picker:
        host, root = self._window.host, self._root()
        default = Item("Default", "", "The general agent, with every tool", icon="sparkle")

        def load(_: Cancel) -> list[Item]:
            from terax_qt.agent.profiles import load_profiles

            profiles = load_profiles(host, root).items()
            return [default, *(Item(n, n, one.description, icon="robot") for n, one in profiles)]

        picker = Picker(self._window, "Choose an agent", self._session.set_agent, [default])
        self._workbench.tasks.run(load, picker.set_items, owner=picker)
        return picker

    def pick_outside_option(self) -> None:
        """Offer the outside agent's own settings, such as its model."""
        settings = self._workbench.settings
        agent = self._session.model.strip().lower().removeprefix(PREFIX)

        def choose(chosen: dict[str, str]) -> None:
            every = settings[acp.OPTIONS]
            settings.set(acp.OPTIONS, every | {agent: every.get(agent, {}) | chosen})

        def show(options: list[Option]) -> None:
            saved, items = settings[acp.OPTIONS].get(agent, {}), []
            for option in options:
                for value, name in option.choices.items():
                    hint = "in use" * (value == saved.get(option.id, option.current))
                    items.append(Item(f"{option.name}: {name}", {option.id: value}, hint=hint))
            Picker(self._window, f"Settings of {agent}", choose, items, empty="It offers none")

        self._session.prepare(lambda chat, cancel: chat.outside_options(cancel), show)

    def pick_rule(self) -> Picker:
        from terax_qt.agent.allow_rules import AllowRules
        from terax_qt.agent.workspace import Workspace, find_root

        host, tasks = self._window.host, self._workbench.tasks
        chat, folder, opened = self._session.chat, self._window.root, self._window.space.root

        def rules() -> AllowRules:
            place = chat.workspace if chat else Workspace(host, find_root(host, folder, opened))
            return AllowRules(self._workbench.database, host, place.lender or place.root)

        def remove(prefix: str) -> None:
            done = partial(self._workbench.toast, f"The agent asks again before: {prefix}")
            tasks.run(lambda _: rules().remove(prefix), lambda _: done(), must_finish=True)

        empty = "Nothing is always allowed in this project"
        picker = Picker(self._window, "Remove an always-allow rule", remove, empty=empty)
        tasks.run(
            lambda _: [Item(prefix, prefix, icon="x") for prefix in rules().list()],
            picker.set_items,
            owner=picker,
        )
        return picker

    def new_template(self, kind: templates.Kind) -> None:
        workbench = self._workbench

        def create(name: str) -> str:
            if not re.fullmatch(templates.NAME, name := name.strip().lstrip("#/")):
                raise TeraxError("A name may only contain letters, digits, - and _.")
            return templates.create(kind, name)

        def named(name: str) -> None:
            show = partial(workbench.open_path, host=workbench.local, kind="editor")
            workbench.tasks.run(lambda _: create(name), show)

        noun, sign = ("snippet", "#") if kind == "snippets" else ("command", "/")
        text = f"It is a Markdown file. Type {sign} and its name in the agent panel to use it."
        dialogs.prompt(self._window, f"Name the {noun}", named, text=text, accept="Open")

    def _root(self) -> str:
        chat = self._session.chat
        return chat.workspace.root if chat else self._window.root
