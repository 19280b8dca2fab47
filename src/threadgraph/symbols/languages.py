"""The languages whose definitions are read. Each is a tree-sitter wheel and a query.

A query captures a definition by its kind, and its name as `@name`. `@owner` is a type that the
name belongs to, and a `@scope` only gives its name to what it holds.
"""

import re
from functools import partial
from typing import NamedTuple


class Language(NamedTuple):
    grammar: str
    """The wheel's module and function."""
    extensions: str
    query: str
    comment: str = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
    has_overloads: bool = False
    is_indented: bool = False
    """Whether indentation is part of the syntax."""
    omits_semicolons: bool = False
    is_like_c: bool = False
    """Whether a brace in the first column ends a definition, by custom."""


_HASH_COMMENT = "#.*"

_PYTHON = """
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
((assignment left: (identifier) @name) @constant (#match? @name "^[A-Z0-9_]+$"))
(type_alias_statement . (type) @name) @type
"""
_JAVASCRIPT = """
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name
  value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (_) @name right: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @method
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant)
  (#not-match? @constant "= *require[(]"))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @constant))
"""
_JAVASCRIPT_FIELDS = "(field_definition property: (_) @name value: (arrow_function)) @method"
_TYPESCRIPT = f"""{_JAVASCRIPT}
(public_field_definition name: (_) @name value: (arrow_function)) @method
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
"""
_GO = """
(function_declaration name: (_) @name) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec name: (_) @name) @constant
"""
_RUST = """
(function_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(type_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant
(impl_item type: (_) @name) @scope
"""
_JAVA = """
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(field_declaration (modifiers "static" "final") declarator: (_ name: (_) @name)) @constant
"""
_C = """
(function_definition declarator: (_) @name) @function
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @constant
(declaration (type_qualifier "const") declarator: (init_declarator) @name) @constant
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
"""
_CPP = f"""{_C}
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(declaration (type_qualifier "constexpr") declarator: (init_declarator) @name) @constant
"""
_C_SHARP = """
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(property_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(field_declaration (modifier "const") (_ (variable_declarator name: (_) @name))) @constant
"""
_RUBY = """
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(class name: (_) @name) @class
(module name: (_) @name) @class
(assignment left: (constant) @name) @constant
"""

_script = partial(Language, omits_semicolons=True)
_ALL = (
    Language("tree_sitter_python.language", "py pyi", _PYTHON, _HASH_COMMENT, is_indented=True),
    _script("tree_sitter_javascript.language", "js jsx mjs cjs", _JAVASCRIPT + _JAVASCRIPT_FIELDS),
    _script("tree_sitter_typescript.language_typescript", "ts mts cts", _TYPESCRIPT),
    _script("tree_sitter_typescript.language_tsx", "tsx", _TYPESCRIPT),
    Language("tree_sitter_go.language", "go", _GO),
    Language("tree_sitter_rust.language", "rs", _RUST, has_overloads=True),
    Language("tree_sitter_java.language", "java", _JAVA, has_overloads=True),
    Language("tree_sitter_c.language", "c", _C, is_like_c=True),
    Language(
        "tree_sitter_cpp.language",
        "h cc cpp cxx hh hpp hxx",
        _CPP,
        has_overloads=True,
        is_like_c=True,
    ),
    Language("tree_sitter_c_sharp.language", "cs", _C_SHARP, has_overloads=True),
    Language("tree_sitter_ruby.language", "rb rake", _RUBY, _HASH_COMMENT),
)
_BY_EXTENSION = {name: each for each in _ALL for name in each.extensions.split()}
PATTERNS = [f"*.{name}" for name in _BY_EXTENSION]

OTHER = Language(
    "", "", "", r"(?<!\S)(?:(?:#|//|--) .*|/\*+\s[\s\S]*?(?:\*/|\Z))", is_indented=True
)
"""Any other file. Its indentation may matter, and it has the usual marks for a comment."""

_NOT_OURS = re.compile(
    r"(?:^|/)(?:vendor(?:ed)?|_vendor|node_modules|third[-_]?party|3rdparty|bower_components)/"
    r"|^dist/|[.-]min\.js$|_pb2(?:_grpc)?\.pyi?$|\.pb\.\w+$|[._](?:generated|designer)\.\w+$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"^\s*(?:#|//|/?\*).*(?:@generated|<auto-generated|generated\b.*\bDO NOT (?:EDIT|MODIFY))",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER = 600
_MINIFIED_LINE = 500


def of(path: str) -> Language:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), OTHER)


def is_source(path: str) -> bool:
    """Whether the path is that of the project's own code, in a language that is read."""
    return of(path) is not OTHER and not _NOT_OURS.search(path)


def is_generated(text: str) -> bool:
    is_minified = len(text) > _MINIFIED_LINE * (text.count("\n") + 4)
    header = text[:_HEADER]
    return is_minified or ("generated" in header.lower() and bool(_GENERATED.search(header)))
