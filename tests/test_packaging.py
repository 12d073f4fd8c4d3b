import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from support.needs import unavailable
from support.program import rows

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = "cli", "connectors", "console", "models", "stream"


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    """Built from a git URL, so that a file left out of git is missed here too."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        unavailable("this is not a git checkout")
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    (wheel,) = tmp_path.glob("*.whl")
    listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", *FOLDERS]
    tracked = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info" not in name} == {f"trollwatch/{n}" for n in tracked}

    # It borrows this environment's libraries, but not its link to the checkout.
    venv.create(home := tmp_path / "venv")
    (next(home.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip("--python", home / "bin/python", "install", "--no-deps", "--ignore-installed", wheel)
    elsewhere = {"program": [home / "bin/trollwatch"], "cwd": tmp_path}
    assert {alert["platform"] for alert in rows("demo", "--once", **elsewhere)} == {"synthetic"}
    (tmp_path / "posts.jsonl").write_text('{"text": "off to see my sister this weekend, need tea first"}\n')
    assert [row["label"] for row in rows("score", "posts.jsonl", **elsewhere)] == ["ordinary"]
