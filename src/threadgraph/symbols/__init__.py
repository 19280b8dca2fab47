"""Reading source code: its definitions, its tokens and its comments. Pure."""
