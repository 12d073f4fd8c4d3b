"""A made-up stream for the demo. No post or account in it is real, and nothing tells the model which is which."""

import random
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice

from msgspec.structs import replace

from .post import Post
from .source import Batch, SourceHealth

PLATFORM = "synthetic"
_POSTS_PER_ROUND, _POSTS_PER_BATCH, _PAUSE_SECONDS = 3_000, 20, 0.2
_GAP, _CHORUS, _POSTS_PER_CHORUS = timedelta(minutes=6), 5, 200

# In a template, {a|b} picks one of its parts and {name} picks from this list.
_WORDS = {
    "day": "today|tonight|tomorrow|this morning|on saturday|this weekend|last night|all week",
    "food": "pancakes|curry|soup|a toastie|noodles|lasagne|leftovers|banana bread|chips",
    "kin": "my mum|my sister|my flatmate|my dad|the kids|my brother|the dog|our cat",
    "chore": "the washing up|my essay|the ironing|packing|the garden|revision|my emails|the big shop",
    "crime": "shooting|stabbing|house fire|crash|robbery|hit-and-run|standoff|home invasion",
    "place": "south side|downtown|north county|east end|the interstate|west side",
    "game": "ThingsIWont|ThingsPeople|ReasonsTo|IfICould|MyAdviceIsTo|SignsYouShould|WhenIWasYoungIWould|IGetSadWhenI",
    "deed": "Admit|Quit|Ignore|Hate|Ban|Dance|Sing|Regret",
    "foe": "Liberal Media|Democrats|Leftists|Fake News|Deep State|Globalists",
}
_VOICES = {
    "everyday": [
        "{ugh|right|ok so|well|honestly} i {really|still|finally} need to do {chore} {day} {haha|lol|tbh|x|:)}",
        "@friend {thanks so much|haha yes|aw that's lovely|no worries|oh no}! {see you|speak|catch up} {day} {x|xx|:)}",
        "{made|had|fancy|burnt} {food} with {kin} {day} and {it was lovely|i regret nothing|now i need a nap}",
        "@friend {i think so|not sure|sounds good|cheers}, {i'll ask|just waiting on|off to see} {kin} {day}",
        "{train|bus} is {late|packed|cancelled} again {day}, {brilliant|typical|of course it is}. {need tea|send help}",
    ],
    "headlines": [
        "{Police|Sheriff}: {Man|Woman|Teen|Driver} {killed|injured|arrested} in {place} {crime} #{news|local}",
        "{Man|Woman|Suspect} {charged|sentenced|sought} in {fatal|deadly} {place} {crime} #{news|crime|local}",
        "{Governor|Mayor|Senate|Council} {approves|rejects|delays} {budget|school|tax|transit} {plan|bill} #politics",
    ],
    "hashtags": [
        "#{game}{deed} {Eating|Hiding|Stealing|Marrying} {food} {in bed|at work|for money|in church}",
        "{Blame|Ask|Sell|Call} {kin} {again|twice|for pizza|at 3am} #{game}{deed}",
    ],
    "outrage": [
        "{BREAKING|WOW|BOOM|WATCH}: {foe} {EXPOSED|BUSTED|In PANIC} After {THIS|Leaked|Shocking} {Video|Report|Move}!",
        "{RT if you agree|Patriots|America}! {foe} {Just Got|Are About To Get} {DESTROYED|CAUGHT|Bad News} #MAGA",
    ],
}
_CAST = {"everyday": 114, "headlines": 2, "hashtags": 2, "outrage": 2}


def synthetic_posts(seed: int) -> Iterator[Post]:
    """Without end. Each round brings a new cast, so that alerts keep coming."""
    chance = random.Random(seed)

    def pick(choice: re.Match[str]) -> str:
        return chance.choice(_WORDS.get(choice[1], choice[1]).split("|"))

    for round_ in count(seed):
        cast = [(f"synthetic-{voice}-{round_}-{n}", voice) for voice, size in _CAST.items() for n in range(size)]
        for number in range(_POSTS_PER_ROUND):
            author, voice = chance.choice(cast)
            text = re.sub(r"\{(.*?)\}", pick, chance.choice(_VOICES[voice]))
            yield Post(f"{round_}-{number}", author, text, platform=PLATFORM, lang="en", created_at=datetime.now(UTC))


def _staged(posts: Iterator[Post]) -> Iterator[Post]:
    """Templates repeat, so posts are dated too far apart to match, except when a few accounts speak in chorus."""
    shout = None
    for post in posts:
        round_, place = map(int, post.id.split("-"))
        if shout and (voice := place % _POSTS_PER_CHORUS) < _CHORUS:
            post, place = replace(post, author=f"synthetic-chorus-{round_}-{voice}", text=shout), place - voice
        elif "outrage" in post.author:
            shout = post.text
        yield replace(post, created_at=datetime.now(UTC) - _GAP * (_POSTS_PER_ROUND - place))


class SyntheticSource:
    name = PLATFORM

    def __init__(self, endless: bool = True) -> None:
        self.health, self._endless = SourceHealth(), endless

    def batches(self, position: str | None) -> Iterator[Batch]:
        first_round = int(position or 0) + 1
        posts, self.health.connected = _staged(synthetic_posts(first_round)), True
        for sent in count(0, _POSTS_PER_BATCH) if self._endless else range(0, _POSTS_PER_ROUND, _POSTS_PER_BATCH):
            yield Batch(list(islice(posts, _POSTS_PER_BATCH)), str(first_round + sent // _POSTS_PER_ROUND))
            self.health.posts += _POSTS_PER_BATCH
            self.health.last_contact = self.health.last_post = time.time()
            if self._endless:
                time.sleep(_PAUSE_SECONDS)
