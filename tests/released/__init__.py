"""Files that released versions wrote, a folder for each, which every later version must open."""

import json
from pathlib import Path

FIRST = Path(__file__).with_name("0.1.0")
EXPECTED = json.loads((FIRST / "expected.json").read_bytes())
