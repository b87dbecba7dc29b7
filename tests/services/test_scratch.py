import os
import subprocess
import sys
import tempfile

from tagwise import scratch

KILLED = "import os, tagwise.scratch as s\nwith s.scratch_folder() as f: (f / 'private').touch(); os._exit(1)"


def test_what_a_killed_process_left_is_swept_and_a_live_folder_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch.scratch_folder() as live:
        subprocess.run([sys.executable, "-c", KILLED], env=os.environ | {"TMPDIR": str(tmp_path)})
        assert list(tmp_path.rglob("private"))
        for folder in tmp_path.iterdir():
            os.utime(folder, (0, 0))
        scratch.sweep()
        assert list(tmp_path.iterdir()) == [live.parent]
    assert not list(tmp_path.iterdir())
