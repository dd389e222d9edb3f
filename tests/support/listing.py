"""What `ntm ls` says."""

import asyncio
import json

from tests.support.home import Home


async def listed(home: Home) -> dict[str, dict]:
    result = await asyncio.to_thread(home.run, "ls", "--json")
    return {session["id"]: session for session in json.loads(result.stdout)}


async def until_detached(home: Home, session_id: str) -> None:
    async with asyncio.timeout(20):
        while not (await listed(home))[session_id]["detached"]:
            pass
