"""A git worktree for an agent's task, ready to run the project's tests in."""
