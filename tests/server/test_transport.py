"""What the server makes of lines that no SDK client would send."""

import json
import subprocess

import pytest

from tests.support.home import NTM

GREETING = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
INITIALIZE = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": GREETING})


@pytest.mark.parametrize("through_pipe", [True, False])
def test_a_request_is_answered_from_a_pipe_or_a_file(home, folder, through_pipe):
    (folder / "requests").write_text(INITIALIZE + "\n")
    with (folder / "requests").open() as file:
        source = {"input": file.read()} if through_pipe else {"stdin": file}
        done = subprocess.run([NTM, "serve"], env=home.environment, capture_output=True, text=True, **source)
    assert json.loads(done.stdout)["result"]["serverInfo"]["name"] == "network-terminal"


def test_a_request_that_cannot_be_read_is_refused_and_the_next_is_served(home):
    broken = [
        "not json",
        "[" * 100_000,
        '{"jsonrpc": "2.0", "id": 7, "method": "ping", "params": 3}',
        '{"jsonrpc": "2.0", "id": null, "method": "ping"}',
        '{"jsonrpc": "2.0", "id": "a", "method": "ping", "params": {"text": "\\ud800"}}',
    ]
    lines = "\n".join([*broken, INITIALIZE, ""])
    done = subprocess.run([NTM, "serve"], env=home.environment, capture_output=True, text=True, input=lines)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(answer["id"], "error" in answer) for answer in answers] == [
        (7, True),
        (None, True),
        ("a", True),
        (1, False),
    ]


def test_a_call_is_refused_before_the_handshake_or_with_no_name_and_served_after_it(home):
    def call(number, **params):
        return json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})

    status = {"name": "session_status", "arguments": {}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([NTM, "serve"], env=home.environment, text=True, **pipes) as front:
        answers = []
        for line in (call(2, **status), INITIALIZE, call(3, arguments={}), call(4, **status)):
            print(line, file=front.stdin, flush=True)
            answers.append(json.loads(front.stdout.readline()))
    assert ["error" in answer for answer in answers] == [True, False, True, False]
    assert answers[-1]["result"]["content"][0]["text"].startswith("[sessions=0]")
