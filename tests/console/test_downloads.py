import csv

from support.console import Analyst, alert_on, case_of
from trollwatch.connectors.files import read_labelled


def test_exports_follow_the_filters_or_the_case(serve):
    site = serve()
    site.desk.intake.add_alerts([alert_on("first"), alert_on("second"), alert_on("third", "Blue")])
    with Analyst(site.address) as analyst:
        rows = csv.DictReader(analyst.read("/export.csv", group="Blue").splitlines())
        assert [row["author"] for row in rows] == ["third"]
        for path in "/export.html", "/export.json":
            text = analyst.read(path, case=case_of("second"))
            assert "second" in text and "third" not in text


def test_the_training_reader_takes_the_decisions(serve, tmp_path):
    site, file = serve(), tmp_path / "labelled.jsonl"
    site.desk.intake.add_alerts([alert_on("first", text="Перший\nдопис"), alert_on("second")])
    with Analyst(site.address) as analyst:
        analyst.decide("confirm:Outside evidence", case_of("first"))
        analyst.decide("dismiss:Ordinary person", case_of("second"))
        file.write_bytes(analyst.get("/labelled.jsonl").content)
    posts = [(post.author, post.label, post.text) for batch in read_labelled(file) for post in batch]
    assert posts == [("first", "Red", "Перший\nдопис"), ("second", "ordinary", "A post")]


def test_nothing_is_exported_before_all_cases_are_loaded(serve):
    with Analyst(serve(loading=True).address) as analyst:
        for answer in map(analyst.get, ["/export.csv", "/labelled.jsonl"]):
            assert answer.status_code == 400 and "Download the file once" in answer.text
