import re

from support.console import Analyst, alert_on, case_of
from support.rings import sentence


def test_a_case_offers_its_look_alikes_with_the_closest_first(serve):
    console = serve()
    analyst, path = Analyst(console.address), f"/cases/{case_of('example')}"
    console.desk.intake.add_alerts(
        [alert_on("example", text="WAKE UP, patriots!!! They LIE about the border again!!!")]
    )
    assert f"{path}/look-alikes" in analyst.read(path)
    assert "at least three other authors" in analyst.read(f"{path}/look-alikes")

    others = [alert_on(str(n), text=sentence(n)) for n in range(12)]
    console.desk.intake.add_alerts([*others, alert_on("twin", text="WAKE UP, patriots!!! They LIE about taxes!!!")])
    ranked = re.findall(r'data-row href="/cases/(\w+)"', analyst.read(f"{path}/look-alikes"))
    assert ranked[0] == case_of("twin") and len(ranked) == 13
