"""The only caller of git. A failure is a GitError that quotes git, and never an empty answer."""
