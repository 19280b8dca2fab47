"""Starting a command quickly: it is handed to a warm runner before the library is imported."""
