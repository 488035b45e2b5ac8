from terax_qt.core.schema import Setting

TMUX = Setting(
    "hosts.tmux",
    False,
    "Run new remote terminals in tmux, if it is installed, so that they survive a lost connection.",
)
