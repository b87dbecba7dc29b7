import contextlib
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys

import httpx

from tagwise.cli.demo import reserved
from tests.support.postgres import free_port
from tests.support.servers import COMMAND, environment, tagwise


@contextlib.contextmanager
def demo(folder, *arguments):
    """The process and all that it prints until it is ready."""
    (folder / "scratch").mkdir()
    variables = environment(f"sqlite:///{folder}/real.db") | {"TMPDIR": str(folder / "scratch")}
    command = [COMMAND, "demo", "--port", str(free_port()), *arguments]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            output = ""
            while "Ctrl+C" not in output:
                line = process.stdout.readline()
                assert line, output
                output += line
            yield process, output
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def answers_to_printed_commands(output):
    for line in re.findall(r"^  curl (.*)$", output, re.MULTILINE):
        *options, url = shlex.split(line)
        pairs = list(zip(options[::2], options[1::2], strict=True))
        headers = dict(value.split(": ") for option, value in pairs if option == "-H")
        body = dict(pairs).get("-d")
        response = httpx.request("POST" if body else "GET", url, headers=headers, content=body, trust_env=False)
        yield response.raise_for_status().json()


def test_the_printed_requests_and_link_work_and_nothing_is_left_behind(tmp_path):
    with demo(tmp_path) as (process, output):
        assert "This sample is generated" in output
        new_page, chosen, recommended, saved = answers_to_printed_commands(output)
        assert len(new_page["tags"]) == len(chosen["tags"]) == len(recommended["items"]) == 5
        assert new_page["model"] == 1
        assert all(item["title"] for item in recommended["items"])
        assert saved["tags"] == ["my new tag"]

        address, key = re.search(r"(http://127\.0\.0\.1:\d+)/console#key=(\S+)", output).groups()
        status = httpx.get(f"{address}/admin/status", headers={"Authorization": f"Bearer {key}"}, trust_env=False)
        assert status.json()["data"]["users"] == 150

        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [path.name for path in tmp_path.rglob("*")] == ["scratch"]


def test_text_from_a_file_stays_text_in_the_printed_commands(tmp_path):
    title = "it's $(echo a) `title`\non two lines"
    post = {"item": "https://example.org/a", "tags": ["one", "two"], "title": title}
    (tmp_path / "mine.jsonl").write_text(json.dumps(post))
    with demo(tmp_path, tmp_path / "mine.jsonl", "--user", "a/b 'c'") as (process, output):
        assert "generated" not in output
        _, chosen, _, saved = answers_to_printed_commands(output)
        assert chosen["tags"][0]["tag"] == "two"
        assert saved["title"] == title
        process.terminate()
        process.wait(60)
    assert not list((tmp_path / "scratch").iterdir())


def test_files_without_posts_are_refused(tmp_path):
    (tmp_path / "items.csv").write_text("item,title,text\na,A,\n")
    done = tagwise(None, "demo", tmp_path / "items.csv")
    assert done.returncode == 1
    assert "hold no posts" in done.stderr


def test_a_busy_port_is_refused_before_any_work_or_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        done = tagwise(None, "demo", "--port", str(taken))
        assert (done.returncode, done.stdout) == (1, "")
        assert f"cannot listen on 127.0.0.1:{taken}" in done.stderr
        with reserved("127.0.0.1", None, usual=taken) as port:
            assert port != taken
    with reserved("127.0.0.1", None, usual=taken) as port:
        assert port == taken


def test_the_port_is_held_while_the_files_are_learned():
    port = free_port()
    program = f"""
import socket, sys
from tagwise.cli import demo
demo._prepare = lambda *_: sys.exit(socket.socket().connect_ex(("127.0.0.1", {port})))
demo.demo(port={port})
"""
    assert subprocess.run([sys.executable, "-c", program], env=environment(None)).returncode == 0
