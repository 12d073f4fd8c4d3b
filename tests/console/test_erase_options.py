from trollwatch.cli.commands.erase import command


def test_a_platform_set_for_other_commands_does_not_narrow_an_erasure(monkeypatch):
    monkeypatch.setenv("TROLLWATCH_PLATFORM", "bluesky")
    assert command.make_context("erase", ["a"]).params["platform"] is None
    assert command.make_context("erase", ["a", "--platform", "x"]).params["platform"] == "x"
