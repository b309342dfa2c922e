"""Checks the grades of the release's solved and unsolved workspaces.

Usage: answers.py GRADES_JSON INTERFACE_RECORD
"""

import json
import re
import sys
from pathlib import Path

grades, record = (Path(name).read_text() for name in sys.argv[1:])
solved, unsolved = (row["exercises"] for row in json.loads(grades))
names = re.findall(r"^exercise \d+\t(.+)$", record, re.MULTILINE)

faults = []
for name in names:
    if solved.get(name) != "passed":
        faults.append(f"{name}: the release's solution is graded '{solved.get(name)}'")
    if unsolved.get(name) not in ("not started", "failed"):
        faults.append(f"{name}: the release's starter is graded '{unsolved.get(name)}'")
for label, results in (("solved", solved), ("unsolved", unsolved)):
    passed = sum(results.get(name) == "passed" for name in names)
    print(f"The release's {label} workspace passes {passed} of {len(names)}.")
if faults or not names:
    sys.exit("\n".join(faults))
