"""One suite, through the program, for the embedded runner and for Faust."""

import dataclasses
import subprocess
import uuid

import msgspec
import orjson
import pytest

from support.program import Service, rows, trollwatch, wait_for
from support.traffic import bundled, other_weights, posts_by
from trollwatch.connectors.post import Post
from trollwatch.models import save


class Pipeline:
    def __init__(self, folder, broker=None):
        self.folder, self.model, self.broker = folder, folder / "current.model", broker
        save(bundled(), self.model)
        self.where = ("--broker", broker, "--topic-prefix", folder.name) if broker else ("--state", folder / "state")
        self.printed = []
        self.start()

    def start(self):
        command = ("worker", "--session-timeout", 3) if self.broker else ("run", "-")
        self.service = Service(self.folder, *command, *self.where, "--model", self.model, stdin=subprocess.PIPE).ready()
        self.printed.append(self.service.stdout)

    def send(self, posts):
        lines, before = msgspec.json.Encoder().encode_lines(posts), self.service.metric("trollwatch_posts_total")
        if self.broker:
            trollwatch("ingest", "-", *self.where, input=lines.decode())
        else:
            self.service.process.stdin.write(lines)
            self.service.process.stdin.flush()
        wait_for(lambda: self.service.metric("trollwatch_posts_total") >= before + len(posts))

    def author(self, author):
        (report,) = rows("author", author, *self.where)
        return report

    def alerts(self, author):
        """The last revision of each."""

        def found():
            lines = (line for file in self.printed for line in file.read_bytes().splitlines())
            alerts = rows("alerts", *self.where) if self.broker else map(orjson.loads, lines)
            return list({alert["id"]: alert for alert in alerts if alert["author"] == author}.values())

        self.author(author)  # answers only after what came before
        return wait_for(found)

    def switch_to(self, model):
        save(model, self.model)
        wait_for(lambda: self.service.metric("trollwatch_model_info", model=model.id))


@pytest.fixture(scope="module", params=["embedded", "faust"])
def pipeline(request, tmp_path_factory):
    broker = request.getfixturevalue("broker") if request.param == "faust" else None
    pipeline = Pipeline(tmp_path_factory.mktemp(f"behaviour-{uuid.uuid4().hex[:8]}"), broker)
    yield pipeline
    pipeline.service.kill()


def test_an_author_who_resembles_a_group_gets_one_alert_with_evidence(pipeline):
    posts = posts_by("suspect", "outrage", 30)
    pipeline.send(posts + posts_by("neighbour", "everyday", 30))
    (alert,) = pipeline.alerts("suspect")
    assert (alert["kind"], alert["schema"], alert["model"]) == ("author", 1, bundled().id)
    assert alert["evidence"][0]["text"] in {post.text for post in posts} and alert["evidence"][0]["spans"]
    assert pipeline.service.metric("trollwatch_alerts_total", group=alert["group"]) == 1
    assert [pipeline.author(name)["verdict"] for name in ("suspect", "neighbour")] == ["flagged", "clear"]


def test_evidence_survives_a_kill_and_a_deletion_revises_the_alert(pipeline):
    posts = posts_by("lasting", "outrage", 12)
    pipeline.send(posts)
    (alert,) = pipeline.alerts("lasting")
    pipeline.service.kill()
    pipeline.start()
    pipeline.send([*posts[-3:], Post(alert["evidence"][0]["id"], "lasting", "", op="delete")])
    assert pipeline.author("lasting")["posts"] == 12
    wait_for(lambda: pipeline.alerts("lasting")[0]["revision"] == 2)
    assert pipeline.alerts("lasting")[0]["evidence"][0] == alert["evidence"][0] | {"text": None, "spans": []}


def test_models_change_while_running_and_a_broken_one_is_refused(pipeline):
    def use(model):
        pipeline.switch_to(model)
        wait_for(lambda: pipeline.author("steady")["model"] == model.id)

    pipeline.send(posts_by("steady", "everyday", 8))
    pipeline.model.write_bytes(pipeline.model.read_bytes()[:-100])
    wait_for(lambda: pipeline.service.metric("trollwatch_models_refused_total"))
    assert pipeline.author("steady")["model"] == bundled().id

    use(dataclasses.replace(bundled(), calibrated=True))
    assert pipeline.author("steady")["counted"] == 8
    use(other_weights())
    pipeline.send(posts_by("newcomer", "outrage", 20))
    assert pipeline.alerts("newcomer")[0]["group"].startswith("new ")
    assert pipeline.author("steady")["counted"] == 0
    use(bundled())
    assert pipeline.author("steady")["counted"] == 8


def test_it_says_so_when_most_traffic_is_undecided(pipeline):
    pipeline.send([Post(str(n), "чужий", f"Сьогодні в місті гарна погода, день номер {n}") for n in range(600)])
    wait_for(lambda: "stay undecided" in pipeline.service.log())
    report = pipeline.author("чужий")
    assert (report["verdict"], report["posts"], report["counted"]) == ("undecided", 600, 0)


def test_an_unknown_author_is_a_plain_message(pipeline):
    done = trollwatch("author", "nobody", *pipeline.where, check=False)
    assert done.returncode == 1 and done.stderr.startswith("Error: No posts by nobody")


def test_it_stops_cleanly(pipeline):
    assert pipeline.service.stop() == 0
    assert "Traceback" not in pipeline.service.log()
