"""What pyproject.toml says of the project."""

import tomllib
from typing import Any

from tools.dev import workspace

FIELDS: dict[str, Any] = tomllib.loads((workspace.ROOT / "pyproject.toml").read_text())["project"]

# Such as "weir-0.1.0", which starts the name of each package.
STEM = f"{FIELDS['name']}-{FIELDS['version']}"
