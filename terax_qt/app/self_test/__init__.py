"""`terax-qt doctor --self-test`: the main job, done in a real window on this machine."""
