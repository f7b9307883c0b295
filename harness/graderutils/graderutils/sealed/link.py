"""Requests and replies. The sides take turns, so a request may be answered with a request: a callback.

A body is [NEWS, "return", VALUE], [NEWS, "raise", ERROR] or [NEWS, OPERATION, ARGUMENT...]. NEWS is what else has
changed on the sender's side, such as the state of `random`.
"""

import builtins
import operator
import random
import sys
from _signal import SIG_BLOCK, SIG_SETMASK, SIGALRM, SIGIO, pthread_sigmask  # type: ignore
from _thread import RLock  # type: ignore[attr-defined]
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NoReturn

from .access import Access
from .codec import Decoder, Encoder, Tables
from .wire import Broken, Wire

globals()["__builtins__"] = dict(vars(builtins))

# Their handlers raise, which must not happen halfway through a message.
INTERRUPTIONS = (SIGALRM, SIGIO)
SPARE_FRAMES = 500

_get_random, _set_random = random.getstate, random.setstate
_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit


def member(target: object, owner: type, name: str) -> Any:
    """What `super` or an operator would find."""
    if type(name) is not str or not any(owner is base for base in type(target).__mro__):
        raise TypeError("not a class of this object")
    for base in owner.__mro__:
        if name in vars(base):
            found = vars(base)[name]
            return type(found).__get__(found, target, type(target)) if hasattr(type(found), "__get__") else found
    raise AttributeError(name)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "member": member,
    "operate": lambda target, owner, name, given, named: member(target, owner, name)(*given, **dict(named)),
    "call": lambda target, given, named: target(*given, **dict(named)),
    "copy": lambda target: import_module("copy").copy(target),
    "deepcopy": lambda target: import_module("copy").deepcopy(target),
    "dir": dir,
    "iter": iter,
    "len": len,
    "getitem": operator.getitem,
}


class Link(ABC):
    def __init__(self, wire: Wire, access: Access, handles: Iterator[int]) -> None:
        self.wire = wire
        self.tables = Tables(access, handles, self.request)
        self.turn = RLock()
        # Building a set of proxies asks for their hashes. Such an aside must leave the containers alone, as the
        # message around it is only partly read.
        self._asides = 0
        self._random_state: object = None

    def perform(self, operation: str, *arguments: Any) -> Any:
        return OPERATIONS[operation](*arguments)

    def news(self) -> dict[str, Any]:
        if (state := _get_random()) != self._random_state:
            self._random_state = state
            return {"random": state}
        return {}

    def hear(self, news: dict[str, Any]) -> None:
        if "random" in news:
            _set_random(news["random"])
            self._random_state = news["random"]

    def wait(self) -> None:
        """Until there is something to read."""
        self.wire.wait(None)

    @abstractmethod
    def give_up(self, reason: str) -> NoReturn:
        """The link is of no more use."""

    def request(self, *body: Any) -> Any:
        mask = pthread_sigmask(SIG_BLOCK, ())
        try:
            pthread_sigmask(SIG_BLOCK, INTERRUPTIONS)
            with self.turn:
                outcome, value = self.exchange(body)
        finally:
            pthread_sigmask(SIG_SETMASK, mask)
        if outcome == "raise":
            raise value
        return value

    def exchange(self, body: tuple[Any, ...]) -> tuple[str, Any]:
        is_aside = False
        while True:
            self.send(body, is_aside)
            is_aside, news, received = self.receive()
            if received[0] not in ("return", "raise"):
                body = self.answer(is_aside, news, received)
                continue
            heard = self.attempt(self.hear, news) if news else ("return", None)
            return heard if heard[0] == "raise" else (received[0], received[1])

    def answer(self, is_aside: bool, news: dict[str, Any], body: list[Any]) -> tuple[str, Any]:
        self._asides += is_aside
        heard = self.attempt(self.hear, news) if news else ("return", None)
        reply = heard if heard[0] == "raise" else self.attempt(self.interruptibly, self.perform, *body)
        self._asides -= is_aside
        return reply

    def attempt(self, function: Callable[..., Any], *arguments: Any) -> tuple[str, Any]:
        try:
            return "return", function(*arguments)
        except BaseException as error:
            return "raise", error

    def interruptibly(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            pthread_sigmask(SIG_SETMASK, ())
            return function(*arguments)
        finally:
            pthread_sigmask(SIG_BLOCK, INTERRUPTIONS)

    def send(self, body: tuple[Any, ...], answers_aside: bool) -> None:
        self._or_give_up(self._send, body, answers_aside or self._asides > 0)

    def receive(self) -> tuple[bool, dict[str, Any], list[Any]]:
        received: tuple[bool, dict[str, Any], list[Any]] = self._or_give_up(self._receive)
        return received

    def _send(self, body: tuple[Any, ...], is_aside: bool) -> None:
        news = () if is_aside else tuple(self.news().items())
        self.wire.send(Encoder(self.tables).message([news, *body], not is_aside) | {"aside": is_aside})

    def _receive(self) -> tuple[bool, dict[str, Any], list[Any]]:
        message = None
        while message is None:
            self.wait()
            message = self.wire.read()
        if "broken" in message:
            raise Broken(str(message["broken"])[:200])
        self._asides += 1
        news, *body = Decoder(self.tables).body(message)
        self._asides -= 1
        if type(body[0]) is not str or len(body) < 2 or (
                body[0] == "raise" and not issubclass(type(body[1]), BaseException)):
            raise Broken("a message has no operation")
        return message["aside"] is True, dict(news), body

    def _or_give_up(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """With room on the stack, so that runaway recursion fails in the code that runs away."""
        limit = _get_limit()
        _set_limit(limit + SPARE_FRAMES)
        try:
            return function(*arguments)
        except Broken as error:
            self.give_up(str(error))
        except BaseException as error:
            self.give_up(f"a value could not be passed ({type(error).__name__})")
        finally:
            _set_limit(limit)
