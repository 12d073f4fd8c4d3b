import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest
from delivery.samples import HOSTILE, alert, retraction_of, without_text

from support.kafka_broker import free_port
from support.needs import unavailable
from support.program import wait_for
from trollwatch.stream.delivery.alertmanager import FIRES_FOR, REPEAT_EVERY
from trollwatch.stream.delivery.drill import raise_test_alert

PROGRAM = "prometheus-alertmanager"


class Alertmanager:
    """The real one, on loopback and without clustering."""

    def __init__(self, folder):
        self.folder, self.listening = folder, f"127.0.0.1:{free_port()}"
        self.fields = {"kind": "alertmanager", "url": f"http://{self.listening}"}
        (folder / "am.yml").write_text("route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
        self.start()

    def start(self):
        options = [f"--config.file={self.folder}/am.yml", f"--storage.path={self.folder}/am"]
        options += [f"--web.listen-address={self.listening}", "--cluster.listen-address="]
        self.process = subprocess.Popen([PROGRAM, *options], stderr=subprocess.DEVNULL)
        wait_for(lambda: self.firing() is not None)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def firing(self):
        with suppress(httpx.TransportError):
            alerts = httpx.get(f"{self.fields['url']}/api/v2/alerts", timeout=30).json()
            return {each["labels"]["alert_id"]: each for each in alerts}


@pytest.fixture
def manager(tmp_path):
    if not shutil.which(PROGRAM):
        unavailable(f"{PROGRAM} is not installed")
    started = Alertmanager(tmp_path)
    yield started
    started.stop()


def test_alerts_fire_until_they_are_retracted_and_again_when_reinstated(rounds, manager):
    first, hostile = alert("a", age=3600), alert("b", handle=HOSTILE, platform=HOSTILE)
    rounds.start(manager.fields)
    test = raise_test_alert(rounds.folder)
    rounds.send(first, hostile)
    firing = manager.firing()
    assert firing.keys() == {"a", "b", test.id} and firing[test.id]["labels"]["alertname"] == "TrollwatchTest"
    assert firing["a"]["labels"]["group"] == "RightTroll"
    assert "handle-a on bluesky resembles RightTroll" in firing["a"]["annotations"]["description"]
    assert firing["a"]["generatorURL"].startswith("https://console.example.org/")
    assert "words of a post" not in str(firing)

    rounds.send(retraction_of(first), retraction_of(hostile))
    rounds.start(manager.fields)
    rounds.send()
    assert manager.firing().keys() == {test.id}
    rounds.send(first.revised())
    assert manager.firing().keys() == {"a", test.id}


def test_a_restarted_alertmanager_is_told_again_of_what_still_fires(rounds, manager):
    def after_restart(seconds, *alerts):
        manager.stop()
        manager.start()
        rounds.now += seconds
        rounds.send(*alerts)
        return manager.firing()

    flood = [alert(f"n{n}") for n in range(250)]
    rounds.start(manager.fields)
    rounds.send(*flood)
    assert len(after_restart(REPEAT_EVERY, retraction_of(flood[0]))) == 249
    rounds.start(manager.fields)
    assert len(after_restart(0)) == 249
    rounds.start(manager.fields)
    assert not after_restart(FIRES_FOR, without_text(flood[1]))
