"""Finds out the binaries' commands, flags and JSON fields, by running them.

Usage, from the top of the course that they were built from: interface.py FOLDER_OF_BINARIES [RECORD]

With no record it prints one: on each line a subject and what holds of it, with tabs between.
With a record it fails if any of that no longer holds. More may hold.

Only a release's own binaries write the record, once they have passed the one before.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

# Each chapter, and the electives that build on it.
LEVELS = [
    ["s01-loop"],
    ["s02-tools"],
    ["s07-permissions", "compaction"],
    ["s19-mcp", "hooks", "instructions", "skills", "subagents", "tool-search", "write-a-server"],
    ["s19a-capability-layers", "trust"],
    ["s19b-agent-as-server", "full-agent"],
]

# Each is run with the binaries of that level, and of every later one.
RUNS = [
    (0, "ask --model script:script.json --max-turns 1 Go."),
    (0, "--no-such-flag"),
    (1, "tools --json"),
    (1, """call read_file '{"path": "notes.txt"}'"""),
    (1, """call read_file '{"path": "missing.txt"}'"""),
    (2, """call write_file '{"path": "new.txt", "content": ""}'"""),
    *[(2, f"tools --json --mode {alias}") for alias in ("manual", "acceptEdits", "bypassPermissions")],
    (3, "tools --json --mcp-config bundled.json"),
    (3, "call mcp__files__list_files --mcp-config bundled.json --mode bypass"),
    (4, "mcp list --json --mcp-config showcase.json"),
    (4, "resources --json --mcp-config showcase.json"),
    (4, "prompts --json --mcp-config showcase.json"),
    (4, "read tea showcase://menu --json --mcp-config showcase.json"),
    (4, "read tea showcase://logo --json --mcp-config showcase.json"),
    (5, "tools --json --mcp-config agent.json"),
]

# And these with one binary.
OWN_RUNS = [
    "instructions context --json",
    "write-a-server check files --mcp-config bundled.json",
    "full-agent context --json",
    "full-agent plugins --json --plugin-dir plugin",
    "full-agent eval --json --model script:says.json",
    "full-agent ask --json --model script:says.json Go.",
    "exam --json --stage 1 -- true",
]

SHARED = "the shared flags"

binaries = Path(sys.argv[1]).resolve()
repository = Path.cwd()


def run(words, folder):
    env = {"PATH": os.environ["PATH"], "AGENT_HOME": str(scratch / "home")}
    command = [binaries / words[0], *words[1:]]
    return subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, text=True)


def commands(words):
    """What `--help` says of a command, and of each one below it."""
    help = run([*words, "--help"], scratch).stdout
    facts = set()
    for entry in re.split(r"\n(?= {2,6}-(?:\w,|-\w))", help)[1:]:
        short, flag, value = re.match(r" +(?:(-\w), )?(--[\w-]+)( <)?", entry).groups()
        facts |= {name + (" VALUE" if value else "") for name in (short, flag) if name}
        listed = re.findall(r"\[possible values: (.*?)\]", entry)
        choices = re.findall(r"^ +- ([\w-]+)", entry, re.MULTILINE) + ", ".join(listed).split(", ")
        facts |= {f"{flag} {choice}" for choice in choices if choice}
        facts |= {f"{flag} {note}" for note in re.findall(r"\[(?:env|default): [^\s=\]]+=?\]", entry)}
    usage = re.search(r"Usage: (.*)", help)[1].replace("[OPTIONS]", "")
    needed, optional = len(re.findall(r" <", usage)), len(re.findall(r" \[", usage))
    counts = {f"{count} arguments" for count in range(needed, needed + optional + 1)}
    yield " ".join(words), facts | counts

    section = re.search(r"\nCommands:\n(.*?)\n\n", help, re.DOTALL)
    for name in re.findall(r"^  (\S+)", section[1], re.MULTILINE) if section else []:
        if name != "help":
            yield from commands([*words, name])


def fields(value, path=""):
    """The path and the type of everything in some JSON. Of a schema, only its arguments."""
    if path.endswith(".input_schema"):
        for name in value.get("properties", {}):
            yield f"{path}.{name}"
        yield f"{path} requires {sorted(value.get('required', []))}"
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            is_tool = isinstance(inner, dict) and "input_schema" in inner
            for fact in fields(inner, f"{path}[]"):
                yield fact.replace("[].input_schema", inner["name"]) if is_tool else fact
    elif path.endswith((".status", ".source", ".state", ".scope", ".transport", ".type", ".kind")):
        yield f"{path} = {value}"
    else:
        yield f"{path}: {type(value).__name__}"


def outputs(words, folder):
    ran = run(words, folder)
    is_json = ran.stdout.startswith(("{", "["))
    return {f"exit {ran.returncode}", *(fields(json.loads(ran.stdout)) if is_json else [])}


def served(**servers):
    entry = lambda line: {"command": "${AGENT_EXE}", "args": ["serve", *line.split()]}
    return json.dumps({"mcpServers": {name: entry(line) for name, line in servers.items()}})


def observe():
    reads = {"calls": [{"name": "read_file", "arguments": {"path": "notes.txt"}}]}
    for name, text in {
        "notes.txt": "pelican",
        "script.json": json.dumps({"turns": [reads], "repeat": True}),
        "says.json": json.dumps({"turns": [{"say": "Done."}], "repeat": True}),
        "plugin/.claude-plugin/plugin.json": json.dumps({"name": "kit", "version": "1.0.0"}),
        "plugin/.mcp.json": served(files="files"),
        "plugin/skills/greet/SKILL.md": "---\ndescription: Greets.\n---\nSay hello.\n",
        "bundled.json": served(files="files", text="text", calendar="calendar"),
        "showcase.json": served(tea="showcase", broken="faulty --crash"),
        "agent.json": served(agent="agent --remote-approvals --model script:script.json"),
    }.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text)

    for binary in [*sum(LEVELS, []), "course"]:
        yield from commands([binary])
    lines = [f"{binary} {line}" for first, line in RUNS for binary in sum(LEVELS[first:], [])]
    for line in lines + OWN_RUNS:
        yield f"$ {line}", outputs(shlex.split(line), scratch)

    yield "$ course list --json", outputs(["course", "list", "--json"], repository)
    for flag in ("--json", "--gradescope"):
        yield f"$ course grade {flag}", outputs(["course", "grade", flag, scratch], repository)
    header = run(["course", "grade", "--csv", scratch], repository).stdout.split("\n")[0]
    yield "$ course grade --csv", {f"{at}: {name}" for at, name in enumerate(header.split(",")[:3])}
    chapters = [folder.name for folder in repository.glob("exercises/*/")]
    for exercise in json.loads(run(["course", "list", "--json", *chapters], repository).stdout):
        yield f"exercise {exercise['number']}", {exercise["name"]}


def shared_flags(subject, known):
    """The flags that a binary's commands all take. The record lists them only once."""
    binary, _, command = subject.partition(" ")
    flags = {fact for fact in known.get(binary, []) if fact.startswith("-")}
    return flags - {"--version", "-V"} if command else set()


with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    today = dict(observe())

if len(sys.argv) == 2:
    for subject, facts in today.items():
        shared = shared_flags(subject, today)
        if shared and shared <= facts:
            facts = (facts - shared) | {SHARED}
        print(subject, *sorted(facts), sep="\t")
    sys.exit()

lines = [line.split("\t") for line in Path(sys.argv[2]).read_text().splitlines()]
record = {subject: set(facts) for subject, *facts in lines}
lost = []
for subject, facts in record.items():
    if SHARED in facts:
        facts = (facts - {SHARED}) | shared_flags(subject, record)
    if subject not in today:
        lost.append(f"{subject}: gone")
    elif missing := facts - today[subject]:
        lost.append(f"{subject}: lost {', '.join(sorted(missing))}")
if lost:
    sys.exit("\n".join(lost))
print(f"All {len(record)} commands, outputs and exercises of the release are kept.")
