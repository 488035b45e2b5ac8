"""Who makes a call, and what their user has answered."""

from terax_qt.core.cancel import Cancel


class Caller(Cancel):
    """The client behind one call.

    It is the call's `Cancel`, which is how the approver learns whose question it has.
    """

    def __init__(self, client: str | None, name: str, can_elicit: bool) -> None:
        super().__init__()
        self.client = client  # None where the transport does not tell clients apart
        self.name = name  # as the client gives it, so a label and no proof
        self.can_elicit = can_elicit
        self.answers: dict[str, bool] = {}  # from the client's user, by the question's text
        self.asked = ""
        self.audit_number = 0
