"""Runs of OpenCode against a scripted model and the simulated switch.

It is a program because all three must share a network namespace. It reads its job as JSON from stdin, and
prints what the model and the switch received.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ntm.demo import ssh_server
from ntm.demo.switch import Switch

SWITCH_PORT, MODEL_PORT = 2222, 8080  # the namespace is empty, so they are free
MODEL = {
    "model": "mock/scripted",
    "enabled_providers": ["mock"],
    "autoupdate": False,
    "share": "disabled",
    "snapshot": False,
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"http://127.0.0.1:{MODEL_PORT}/v1", "apiKey": "none"},
            "models": {"scripted": {"tool_call": True, "limit": {"context": 1_000_000, "output": 8000}}},
        }
    },
}
DISABLED = "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD CLAUDE_CODE EXTERNAL_SKILLS PROJECT_CONFIG"


def tool_results(request: dict) -> list[str]:
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def next_move(request: dict, calls: list) -> tuple[dict, str]:
    results = tool_results(request)
    if "tools" not in request or len(results) >= len(calls):
        return {"content": "Done."}, "stop"
    tool, arguments = calls[len(results)]
    told = "\n".join(results)
    if "resume" in arguments:
        arguments = arguments | {"resume": re.findall(r"^(\S+) .* detached ", told, re.MULTILINE)[0]}
    elif session := re.search(r"session=([^\s\]]+)", told):
        arguments = {"session_id": session[1], **arguments}
    function = {"name": f"network-terminal_{tool}", "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": f"call{len(results)}", "type": "function", "function": function}
    return {"tool_calls": [call]}, "tool_calls"


def start_model(calls: list, requests: list[dict]) -> None:
    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "tools" in request:
                requests.append(request)
            delta, reason = next_move(request, calls)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for choice in ({"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": reason}):
                self.wfile.write(f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n".encode())
            self.wfile.write(b"data: [DONE]\n\n")

    server = ThreadingHTTPServer(("127.0.0.1", MODEL_PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()


async def main(job: dict) -> dict:
    assert not _has_routes(), "not an empty namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    project, requests = Path.home() / "project", []
    project.mkdir(exist_ok=True)
    (config := Path.home() / "opencode.json").write_text(json.dumps(job["config"] | MODEL))
    environment = {"OPENCODE_CONFIG": str(config), "OPENCODE_PURE": "1", "PWD": str(project), "TMPDIR": str(project)}
    environment |= {f"OPENCODE_DISABLE_{name}": "1" for name in DISABLED.split()}
    start_model(calls := [], requests)
    switch, printed = Switch(hostname="sw1", privileged=True, save_s=job["save_s"]), ""
    async with await ssh_server.listen(switch.serve, port=SWITCH_PORT):
        for script in job["runs"]:
            calls[:] = script
            ran = await asyncio.to_thread(
                subprocess.run,
                [job["program"], "run", *job["flags"], "--title", "test", "go"],
                env=os.environ | environment,
                cwd=project,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=160,
            )
            printed += ran.stdout + ran.stderr
    return {"requests": requests, "commands": switch.commands, "printed": printed}


def _has_routes() -> bool:
    return len(Path("/proc/net/route").read_text().splitlines()) > 1


if __name__ == "__main__":
    json.dump(asyncio.run(main(json.load(sys.stdin))), sys.stdout)
