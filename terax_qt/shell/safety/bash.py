"""Visits every statement of a bash script, and hands each simple command to the program rules."""

from collections.abc import Sequence

from tree_sitter import Node

from terax_qt.shell.safety import model
from terax_qt.shell.safety.programs import run_program
from terax_qt.shell.safety.programs.variables import assign
from terax_qt.shell.safety.survey import Survey
from terax_qt.shell.safety.syntax import parse, text_of
from terax_qt.shell.safety.values import UNSEEN, Flow, TooComplex, Word
from terax_qt.shell.safety.words import WordReader

MAX_NESTING = 40
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SEQUENCES = (
    "program",
    "compound_statement",
    "do_group",
    "negated_command",
    "variable_assignments",
)
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "case_statement", "case_item")
_TESTS = ("unary_expression", "binary_expression", "parenthesized_expression")
_WORDS = (
    *("word", "number", "string", "raw_string", "ansi_c_string", "concatenation", "regex"),
    *("simple_expansion", "expansion", "command_substitution", "extglob_pattern"),
)


def visit_script(survey: Survey, script: str, stdin: Flow) -> Flow:
    survey.spend(1 + len(script) // 100)
    root, faithful = parse(script)
    if not faithful:
        survey.note(model.UNKNOWN, "Cannot be fully parsed as a shell command")
    visitor = _Visitor(survey)
    flow = visitor.nested(root, stdin)
    lines = script.splitlines()
    if not faithful and len(lines) > 1:
        # bash runs the lines before a mistake, which the grammar's recovery may have swallowed.
        for line in lines:
            survey.script(line, UNSEEN)
    return flow if faithful else Flow(fetched=flow.fetched)


class _Visitor:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._words = WordReader(survey, self._substitute)

    def nested(self, node: Node, stdin: Flow) -> Flow:
        self._survey.depth += 1
        if self._survey.depth > MAX_NESTING:
            raise TooComplex(f"is nested more than {MAX_NESTING} levels deep")
        flow = self._sequence(node.named_children, stdin)
        self._survey.depth -= 1
        return flow

    def _statement(self, node: Node, stdin: Flow, redirects: Sequence[Node] = ()) -> Flow:
        survey, kind = self._survey, node.type
        if kind == "redirected_statement":
            own = [child for child in node.named_children if child.type in _REDIRECTS]
            if body := node.child_by_field_name("body"):
                return self._statement(body, stdin, [*own, *redirects])
            return self._command([*own, *redirects], stdin)
        # The grammar hangs the last command's redirections on the whole list or pipeline.
        if kind == "list":
            return self._list(node, stdin, redirects)
        if kind == "pipeline":
            return self._pipeline(node, stdin, redirects)
        if kind in ("command", "declaration_command", "unset_command"):
            return self._command([*node.children, *redirects], stdin)
        if kind == "negated_command" and node.named_child_count == 1:
            before = survey.folders
            self._statement(node.named_children[0], stdin, redirects)
            survey.may_also_be_in(before)
            return UNSEEN
        for redirect in redirects:
            stdin = self._redirect(redirect, stdin, [])
        flow = self._compound(node, stdin)
        return self._after_heredocs(redirects, flow)

    def _compound(self, node: Node, stdin: Flow) -> Flow:
        survey, kind = self._survey, node.type
        if kind in _SEQUENCES and not text_of(node).startswith("(("):
            return self.nested(node, stdin)
        if kind == "subshell":
            return survey.in_subshell(lambda: self.nested(node, stdin))
        if kind in _BRANCHES:
            return Flow(fetched=self.nested(node, stdin).fetched)
        if kind in ("for_statement", "while_statement"):
            return self._loop(node, stdin)
        if kind == "variable_assignment":
            assign(survey, *self._assignment(node), certain=_is_unconditional(node))
        elif kind == "test_command":
            self._test(node, "[[" in text_of(node)[:2])
        elif kind == "function_definition":
            self._function(node)
        elif kind in _WORDS:
            self._words.read(node)
        elif kind in _REDIRECTS:
            self._redirect(node, stdin, [])
        elif kind == "ERROR":
            self._salvage(node)
        elif kind != "comment":
            survey.note(model.UNKNOWN, "Uses shell syntax that cannot be checked before it runs")
            self.nested(node, stdin)
        return UNSEEN

    def _sequence(self, nodes: Sequence[Node], stdin: Flow) -> Flow:
        flows = []
        for node in nodes:
            before = self._survey.folders
            flows.append(self._statement(node, stdin))
            self._survey.may_also_be_in(before)
        return flows[0] if len(flows) == 1 else Flow(fetched=any(flow.fetched for flow in flows))

    def _list(self, node: Node, stdin: Flow, redirects: Sequence[Node]) -> Flow:
        children: list[Node] = []
        while node.type == "list":  # nested to the left, once for each operator
            node, *rest = node.children
            children += reversed(rest)
        children = [child for child in (node, *reversed(children)) if child.type != "comment"]
        visited, fetched = list(self._survey.folders), False
        for child in children:
            if child.type == "||":
                self._survey.may_also_be_in(visited)
            elif child.is_named:
                last = child is children[-1]
                fetched |= self._statement(child, stdin, redirects if last else ()).fetched
                visited += [folder for folder in self._survey.folders if folder not in visited]
        self._survey.may_also_be_in(visited)
        return Flow(fetched=fetched)

    def _pipeline(self, node: Node, flow: Flow, redirects: Sequence[Node] = ()) -> Flow:
        stages = [child for child in node.named_children if child.type != "comment"]
        before = self._survey.folders
        for stage in stages:
            flow = self._statement(stage, flow, redirects if stage is stages[-1] else ())
            self._survey.may_also_be_in(before)
        return flow

    def _command(self, children: Sequence[Node], stdin: Flow) -> Flow:
        words: list[Word] = []
        for child in children:
            if child.type in _REDIRECTS:
                stdin = self._redirect(child, stdin, words)
            elif child.type == "variable_assignment":
                name, values = self._assignment(child)
                if not words:
                    words.append(Word("env"))
                words += [value._replace(text=f"{name}={value.text}") for value in values]
            elif child.type == "subshell":
                self._survey.note(model.UNKNOWN, "Cannot be fully parsed as a shell command")
                self.nested(child, stdin)
            else:
                words += self._words.read(child)
        flow = run_program(self._survey, words, stdin) if words else UNSEEN
        if flow.fetched:
            targets = (c.child_by_field_name("destination") for c in children)
            self._survey.downloads |= {text_of(t).rpartition("/")[2] for t in targets if t}
        return self._after_heredocs(children, flow)

    def _after_heredocs(self, nodes: Sequence[Node], flow: Flow) -> Flow:
        """The rest of a line that opens a here-document is parsed as a part of it."""
        if any(node.type == "file_redirect" and text_of(node)[:1] in ">1&" for node in nodes):
            flow = Flow(fetched=flow.fetched)
        for node in nodes:
            if node.type == "heredoc_redirect":
                if right := node.child_by_field_name("right"):
                    self._statement(right, UNSEEN)
                for child in node.named_children:
                    if child.type == "pipeline" and child != right:
                        flow = self._pipeline(child, flow)
        return flow

    def _redirect(self, node: Node, stdin: Flow, arguments: list[Word]) -> Flow:
        """Returns the standard input. Words after the target are arguments of the command."""
        if node.type == "heredoc_redirect":
            return self._heredoc(node, arguments)
        named = [child for child in node.named_children if child.type != "file_descriptor"]
        operator = next((child.type for child in node.children if not child.is_named), "")
        targets = self._words.read(named.pop(0)) if named and operator[-1:] != "-" else []
        arguments += [word for child in named for word in self._words.read(child)]
        if node.type == "herestring_redirect":
            known = len(targets) == 1 and targets[0].literal
            return Flow(targets[0].text if known else None, (), any(t.fetched for t in targets))
        for target in targets:
            if operator.endswith("&") and (target.text.isdigit() or target.text == "-"):
                continue
            if operator.startswith("<"):
                self._survey.name(target)
                if target.unknown:
                    self._survey.note(
                        model.UNKNOWN, f"Reads {target.text}, which could be any file"
                    )
                stdin = Flow(fetched=target.fetched)
            else:
                self._survey.write(target)
        return stdin

    def _heredoc(self, node: Node, arguments: list[Word]) -> Flow:
        parts = {child.type: child for child in node.named_children}
        for child in node.children_by_field_name("argument"):
            arguments += self._words.read(child)
        for child in node.children_by_field_name("redirect"):
            self._redirect(child, UNSEEN, arguments)
        if "ERROR" in parts:
            self._salvage(parts["ERROR"])
        body = text_of(parts["heredoc_body"]) if "heredoc_body" in parts else ""
        start = text_of(parts["heredoc_start"]) if "heredoc_start" in parts else ""
        end = text_of(parts["heredoc_end"]) if "heredoc_end" in parts else ""
        delimiter = start.strip("'\"\\")
        if end != delimiter or not delimiter.replace("_", "").replace("-", "").isalnum():
            self._survey.note(model.UNKNOWN, "Contains a here-document whose end is unclear")
        if start == delimiter:
            self._words.scan(body)
            if "${" in body or "$[" in body or "\\\n" in body:
                self._survey.note(model.UNKNOWN, "Expands text in a here-document")
        return Flow(body)

    def _assignment(self, node: Node) -> tuple[str, list[Word]]:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        values = self._words.read(value) if value else []
        source = text_of(node)
        self._words.scan(text_of(name) if name else "")
        if "+=" in source.partition("=")[0] + "=" or (len(values) > 1 and " " not in source):
            values = [*values, Word(source, unknown=True)]
        elif len(values) > 1 and all(word.literal for word in values):
            values = [Word(" ".join(word.text for word in values))]
        return text_of(name) if name else "", values or [Word("")]

    def _loop(self, node: Node, stdin: Flow) -> Flow:
        survey = self._survey
        if variable := node.child_by_field_name("variable"):
            listed = [w for n in node.children_by_field_name("value") for w in self._words.read(n)]
            assign(survey, text_of(variable), listed or [Word("$@", unknown=True)], certain=True)
            statements = node.children_by_field_name("body")
        else:
            statements = node.named_children
        before = survey.folders, dict(survey.variables)
        flow = self._sequence(statements, stdin)
        if (survey.folders, survey.variables) != before:
            self._sequence(statements, stdin)  # later rounds start from what the first one left
        return Flow(fetched=flow.fetched)

    def _test(self, node: Node, evaluates: bool) -> None:
        operator = node.child_by_field_name("operator")
        name = text_of(operator) if operator else ""
        arithmetic = evaluates and name in ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
        for child in node.named_children:
            if child.type in _TESTS:
                self._test(child, evaluates)
            elif child.type.endswith(("statement", "command")):
                self._survey.note(model.UNKNOWN, "Cannot be fully parsed as a shell command")
                self._statement(child, UNSEEN)
            elif child != operator:
                words = self._words.read(child)
                if name == "-v" or (arithmetic and not all(w.text.isdigit() for w in words)):
                    self._survey.note(model.UNKNOWN, f"Evaluates {text_of(child)} as arithmetic")
                elif name in (">", ">>", "<") and not evaluates and child != node.children[0]:
                    for word in words:
                        self._survey.write(word)
        if not evaluates and name in ("|", "||", "&", "&&"):
            self._survey.note(model.UNKNOWN, "Cannot be fully parsed as a shell command")

    def _function(self, node: Node) -> None:
        survey = self._survey
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        called, first = text_of(name) if name else "", len(survey.steps)
        survey.alters_shell = True
        survey.note(model.UNKNOWN, f"Defines the function {called}")
        if body:
            self._statement(body, UNSEEN, node.children_by_field_name("redirect"))
            operators = text_of(body).replace("||", "").replace("&&", "").replace(">&", "")
            recursive = any(step.argv[0] == called for step in survey.steps[first:])
            if recursive and ("|" in operators or "&" in operators):
                survey.note(model.FATAL, "Is a fork bomb: a function that starts copies of itself")

    def _substitute(self, node: Node) -> Flow:
        text = text_of(node).lstrip()
        if text.startswith("`") and ("`" in text[1:-1] or "\\" in text):
            # Nested and neighbouring backticks are parsed as one command.
            self._survey.note(model.UNKNOWN, "Contains a substitution that cannot be fully parsed")
            for script in text.replace("\\`", "`").split("`"):
                self._survey.script(script, UNSEEN)
            return UNSEEN
        if "\\\n" in text or "\n\\" in text:
            # Inside quotes the source has not been mended yet.
            return self._survey.in_subshell(lambda: self._survey.script(text[2:-1], UNSEEN))
        return self._survey.in_subshell(lambda: self.nested(node, UNSEEN))

    def _salvage(self, node: Node) -> None:
        """Judge what can still be made out in a piece that did not parse."""
        words: list[Word] = []
        for child in [*node.children, None]:
            if child and child.type in (*_WORDS, "command_name"):
                words += self._words.read(child)
                continue
            if words:
                run_program(self._survey, words, UNSEEN)
                words = []
            if child and child.is_named and child.child_count:
                self._statement(child, UNSEEN)


def _is_unconditional(node: Node) -> bool:
    """Whether an assignment surely takes effect for all that follows it."""
    while (parent := node.parent) and parent.type == "list" and parent.children[0] == node:
        node = parent
    after = node.next_sibling
    return parent is not None and parent.type == "program" and not (after and after.type == "&")
