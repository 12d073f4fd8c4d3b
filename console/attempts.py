"""A limit on guessing passwords."""

from collections import OrderedDict
from math import ceil
from typing import Any

MAX_GUESSES, WINDOW_SECONDS = 10, 300
_CAPACITY = 10_000


class Attempts:
    """Counts by address. A browser that has signed in counts alone, so a guesser behind its proxy cannot bar it."""

    def __init__(self) -> None:
        self._guesses: OrderedDict[str, dict[int, float]] = OrderedDict()  # by client: when each guess was made
        self._browsers: OrderedDict[str, None] = OrderedDict()  # their cookies

    def client(self, address: str, cookie: str | None) -> str:
        return f"browser {cookie}" if cookie in self._browsers else address

    def wait(self, client: str, now: float) -> int:
        """The seconds until this client's password may be checked."""
        times = self._recent(client, now).values()
        return ceil(min(times) + WINDOW_SECONDS - now) if len(times) >= MAX_GUESSES else 0

    def failed(self, client: str, guess: str, now: float) -> None:
        """The same guess counts once, as a page that refreshes itself repeats an old password."""
        self._guesses[client] = self._recent(client, now) | {hash(guess): now}
        _keep(self._guesses, client)

    def signed_in(self, cookie: str) -> None:
        self._browsers[cookie] = None
        _keep(self._browsers, cookie)

    def _recent(self, client: str, now: float) -> dict[int, float]:
        return {guess: at for guess, at in self._guesses.get(client, {}).items() if now - at < WINDOW_SECONDS}


def _keep(table: OrderedDict[str, Any], key: str) -> None:
    table.move_to_end(key)
    if len(table) > _CAPACITY:
        table.popitem(last=False)
