"""Labelled rows from other projects, in the folder that NTM_CORPUS names."""

import json
import os
from pathlib import Path

import pytest

CORPUS = Path(os.environ.get("NTM_CORPUS", ""))
needs_corpus = pytest.mark.skipif(not os.environ.get("NTM_CORPUS"), reason="NTM_CORPUS names no folder")


def rows_of(name: str) -> list[dict]:
    return [json.loads(line) for line in (CORPUS / f"{name}.jsonl").read_text().splitlines()]
