import os
import subprocess
import sys


def run_python(home_directory, *arguments, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    environment |= {"HOME": str(home_directory), **variables}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, input=b"Hi.", capture_output=True, check=True)


def test_workers_write_nothing_to_the_home_directory(tmp_path):
    run_python(tmp_path, "-m", "spacy_refchoice", "check", "-", "--n-process", "2")
    assert list(tmp_path.iterdir()) == []


def test_an_explicit_telemetry_setting_is_kept(tmp_path):
    program = "import os, spacy_refchoice; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert run_python(tmp_path, "-c", program, ORT_DISABLE_TELEMETRY="0").stdout.strip() == b"0"
