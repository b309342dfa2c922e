"""Grades each release's solved and unsolved workspace with today's course.

Usage: answers.py                 Fails if a solution is refused, or a starter is misjudged.
       answers.py COMMIT BINARY   Keeps the workspaces that this release's `course` binary makes.

A workspace is kept as a patch to its release's commit, so that no old code need be built. The patch
holds what `grade` reads: the exercises' files, and the progress. Never edit or refresh one.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

here = Path(__file__).resolve().parent
repository = here.parents[1]
RIGHT_MARKS = {"solved": ["passed"], "unsolved": ["not started", "failed"]}


def run(*command, cwd=repository, **more):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, **more).stdout


def unpack(commit, folder):
    """Returns each of the release's exercises, with the path of its code."""
    folder.mkdir(parents=True)
    run("tar", "-x", cwd=folder, input=run("git", "archive", commit))
    path_in = lambda file: re.search(r'^path = "(.*)"', file.read_text(), re.MULTILINE)[1]
    return {file.stem.partition("-")[2]: path_in(file) for file in folder.glob("exercises/*/*.toml")}


def keep(commit, binary, scratch):
    paths = unpack(commit, scratch / "release").values()
    run("git", "init", "--quiet", cwd=scratch / "release")
    git = ["git", f"--git-dir={scratch}/release/.git"]
    run(*git, "add", ".", cwd=scratch / "release")
    tree = run(*git, "write-tree", text=True).strip()
    for kind in RIGHT_MARKS:
        run(binary, "init", scratch / kind, *["--solved"] * (kind == "solved"), cwd=scratch / "release")
        run(*git, "add", ".", cwd=scratch / kind)
        patch = run(*git, "diff", "--cached", "-U0", tree, "--", ".course/progress.json", *paths, cwd=scratch / kind)
        (here / "workspaces" / f"{commit}-{kind}.patch").write_bytes(patch)


def grade(scratch):
    exercises = {}
    for patch in sorted(here.glob("workspaces/*.patch")):
        commit, workspace = patch.stem.partition("-")[0], scratch / patch.stem
        exercises[patch.stem] = unpack(commit, workspace)
        unpack(commit, workspace / ".course/reference")
        shutil.rmtree(workspace / "exercises")
        run("git", "apply", "--unidiff-zero", "--allow-empty", "--whitespace=nowarn", patch, cwd=workspace)

    # As one class, so that an answer which is the same in two releases is judged once.
    only = ",".join(set().union(*exercises.values()))
    rows = run("cargo", "course", "grade", "--json", "--only", only, *(scratch / name for name in exercises))
    faults = []
    for row in json.loads(rows):
        workspace, marks = row["name"], row["exercises"]
        names = exercises[workspace]
        print(f"{workspace} passes {sum(marks[name] == 'passed' for name in names)} of {len(names)}.")
        for name in sorted(names):
            if marks[name] not in RIGHT_MARKS[workspace.partition("-")[2]]:
                faults.append(f"{workspace}: {name} is graded '{marks[name]}'. {row['reasons'].get(name, '')}")
    if faults:
        sys.exit("\n".join(faults))


with tempfile.TemporaryDirectory() as folder:
    if len(sys.argv) == 3:
        keep(sys.argv[1], Path(sys.argv[2]).resolve(), Path(folder))
    else:
        grade(Path(folder))
