// The names of changelogs.
    'changelog', 'changelog.md', 'changelog.rst', 'changelog.txt', 'changes', 'changes.md',
    'changes.rst', 'changes.txt', 'history.md', 'history.rst', 'news', 'news.md', 'news.rst',
    'release-notes', 'release-notes.md', 'release_notes.md'
