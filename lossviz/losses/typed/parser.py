"""From typed text to a tree. Python's parser reads the text; nothing ever runs it."""

import ast
import difflib
import re
import warnings
from functools import lru_cache

from lossviz.losses.typed.operations import CONSTANTS, FUNCTIONS, OPERATORS
from lossviz.losses.typed.tree import Node
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import plain_punctuation

MOST_CHARACTERS = 300
MOST_DEPTH = 30
_SPELLINGS = {"^": "**", "×": "*", "·": "*", "÷": "/", "²": "**2", "≤": "<=", "≥": ">=", "π": "pi"}


@lru_cache(maxsize=64)
def parse(text: str) -> Node:
    """Raises `InputError`, whose `span` is the faulty part of the text."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(Message("it may have at most {limit} characters.", limit=MOST_CHARACTERS))
    return _Parser(text).tree()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        pieces = [_SPELLINGS.get(c) or re.sub(r"\s", " ", plain_punctuation(c)) for c in text]
        self._source = "".join(pieces).lstrip()
        # For each character of the source, its place in the text.
        places = [place for place, piece in enumerate(pieces) for _ in piece]
        self._places = [*places[len(places) - len(self._source) :], len(text)]

    def tree(self) -> Node:
        if stray := re.search(r"[^a-zA-Z0-9_ .,()+\-*/<>=!]", self._source):
            raise self._fault(Message("“{text}” cannot be used here."), *stray.span())
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = ast.parse(self._source, mode="eval")
        except SyntaxError as error:
            if self._source.count("(") != self._source.count(")"):
                cause = Message("this bracket has no partner.")
            else:
                cause = Message("something is missing or in the way here. Write a product as 2*p.")
            start = (error.offset or len(self._source)) - 1
            raise self._fault(cause, start, start + 1) from None
        except (MemoryError, RecursionError):
            raise InputError(Message("it is nested too deeply.")) from None
        return self._node(parsed.body, 0)

    def _node(self, node: ast.expr, depth: int) -> Node:
        if depth > MOST_DEPTH:
            raise InputError(Message("it is nested too deeply."))
        match node:
            case ast.Constant(value=int() | float() as number) if number < 1e308:
                digits, _, exponent = f"{number:.12g}".partition("e")
                latex = rf"({digits} \cdot 10^{{{int(exponent)}}})" if exponent else digits
                return Node(symbol=latex, number=float(number))
            case ast.Name(id="p" | "y" as symbol):
                return Node(symbol=symbol)
            case ast.Name(id=name) if name in CONSTANTS:
                return Node(symbol=CONSTANTS[name][1], number=CONSTANTS[name][0])
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                operation, arguments = OPERATORS[type(op)], [operand]
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in OPERATORS
            ):
                operation, arguments = OPERATORS[type(op)], [left, right]
            case ast.Call(ast.Name(id=name), arguments, []) if name in FUNCTIONS:
                operation = FUNCTIONS[name]
                if len(arguments) != operation.arity:
                    count = Counted("{n} argument", "{n} arguments", operation.arity)
                    cause = Message("{name} takes {count}.", name=name, count=count)
                    raise self._fault_at(node, cause)
            case ast.Call(ast.Name(id=name) as unknown) | (ast.Name(id=name) as unknown):
                raise self._fault_at(unknown, _about_name(name))
            case _:
                raise self._fault_at(node, Message("“{text}” cannot be used here."))
        return Node(operation, tuple(self._node(argument, depth + 1) for argument in arguments))

    def _fault_at(self, node: ast.expr, cause: Message) -> InputError:
        return self._fault(cause, node.col_offset, node.end_col_offset or node.col_offset + 1)

    def _fault(self, cause: Message, start: int, stop: int) -> InputError:
        last = max(len(self._places) - 2, 0)
        first, final = (self._places[min(max(at, 0), last)] for at in (start, stop - 1))
        cause = cause.filled(text=self._text[first : final + 1])
        message = Message("at character {place}, {cause}", place=first + 1, cause=cause)
        return InputError(message, span=(first, final + 1))


def _about_name(name: str) -> Message:
    if name in FUNCTIONS:
        return Message("{text} needs its arguments in brackets, without names.")
    if name in ("p", "y", *CONSTANTS):
        return Message("{text} is not a function. Write a product as 2*p.")
    close = difflib.get_close_matches(name.lower(), ["p", "y", *CONSTANTS, *FUNCTIONS], n=1)
    if close:
        return Message("“{text}” is unknown. Did you mean {guess}?", guess=close[0])
    return Message("“{text}” is unknown. Use p, y, numbers and the listed functions.")
