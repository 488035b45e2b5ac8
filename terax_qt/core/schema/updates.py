from terax_qt.core.schema import Setting

CHECK = Setting("updates.check", False, "Look for a new release at launch and once a day.")
FEED = Setting(
    "updates.feed", "", "Address of the release feed. If empty, the built-in one is used."
)
