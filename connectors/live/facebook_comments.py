"""Facebook's comments as posts, the same whether they are pushed or polled."""

from datetime import UTC, datetime
from typing import Annotated

import msgspec

from ..post import Post
from .posts import fitted, own_author


class Person(msgspec.Struct):
    id: str | int | None = None
    name: str | None = None


class Comment(msgspec.Struct, kw_only=True):
    message: str = ""
    # Unix seconds from the webhook; from the Graph API, a time whose offset has no colon.
    created_time: Annotated[int, msgspec.Meta(ge=0, le=2**33)] | str | None = None
    person: Person | None = msgspec.field(name="from", default=None)
    permalink_url: str | None = None

    @property
    def created_at(self) -> datetime | None:
        if isinstance(self.created_time, int):
            return datetime.fromtimestamp(self.created_time, UTC)
        return datetime.fromisoformat(self.created_time) if self.created_time else None

    def post(self, id: str, page: str, parent: str | None) -> Post:
        person = self.person or Person()
        return fitted(
            Post(
                id,
                str(person.id or own_author(id)),
                self.message,
                handle=person.name,
                channel=page,
                created_at=self.created_at,
                url=self.permalink_url or f"https://www.facebook.com/{id}",
                reply_to=parent,
            )
        )
