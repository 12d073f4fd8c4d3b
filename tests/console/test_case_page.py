import msgspec

from support.console import Analyst, alert_on, case_of


def test_a_post_that_is_unlike_the_group_is_shown_as_evidence_against(serve):
    console, alert = serve(), alert_on("ann", text="A telling post")
    alert.evidence.append(msgspec.structs.replace(alert.evidence[0], id="2", text="A mild post", score=-99, spans=[]))
    console.desk.intake.add_alerts([alert])
    evidence, _, against = Analyst(console.address).read(f"/cases/{case_of('ann')}").partition("Evidence against")
    assert "ing post" in evidence and "A mild post" not in evidence
    assert "A mild post" in against.partition("</section>")[0]
