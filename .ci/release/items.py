"""Compares the public items of each crate that can be published with the release's.

Usage: items.py RELEASE_FOLDER TODAYS_RUSTDOC_FOLDER

cargo-semver-checks does most of it. It does not look at types, nor at which traits a type
implements, so those are compared here.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


class Crate:
    """One crate, as rustdoc describes it."""

    def __init__(self, file):
        self.json = json.loads(file.read_text())
        self.index = self.json["index"]

    def items(self, ids):
        return [self.index[str(id)] for id in ids if str(id) in self.index]

    def types(self):
        """From each public path to its types, in words that are the same in any build."""
        [root] = self.items([self.json["root"]])
        return dict(self.walk(root, root["name"], None))

    def walk(self, item, path, owner):
        [(kind, inner)] = item["inner"].items()
        if kind == "module":
            for child in self.items(inner["items"]):
                if child["visibility"] == "public":
                    yield from self.member(child, path)
        elif kind == "function":
            inputs = [type for _, type in inner["sig"]["inputs"]]
            yield path, self.spell([inputs, "->", inner["sig"]["output"], inner["generics"]], owner)
        elif kind == "struct_field":
            yield path, self.spell(inner, owner)
        elif kind in ("constant", "static", "type_alias", "assoc_const", "assoc_type"):
            yield path, self.spell(inner["type"], owner)
        elif kind in ("struct", "enum", "variant", "trait"):
            for child in self.items(parts_of(inner)):
                if kind != "struct" or child["visibility"] == "public":
                    yield from self.walk(child, f"{path}::{child['name']}", owner)
            for block in self.items(inner.get("impls", [])):
                yield from self.implementation(block["inner"]["impl"], path)

    def member(self, item, module):
        use = item["inner"].get("use")
        if not use:
            yield from self.walk(item, f"{module}::{item['name']}", None)
        elif str(use["id"]) in self.index:
            path = module if use["is_glob"] else f"{module}::{use['name']}"
            yield from self.walk(self.index[str(use["id"])], path, None)
        else:
            yield f"{module}::{use['name']}", "another crate's"

    def implementation(self, block, path):
        if block["blanket_impl"] or block["is_synthetic"] or self.names_private(block["trait"]):
            return
        owner = self.spell(block["for"], None)
        if block["trait"]:
            path = f"<{path} as {self.spell(block['trait'], owner)}>"
            yield path, "implemented"
        for child in self.items(block["items"]):
            if child["visibility"] == "public" or "assoc_type" in child["inner"]:
                yield from self.walk(child, f"{path}::{child['name']}", owner)

    def names_private(self, node):
        ids = re.findall(r'"id": (\d+)', json.dumps(node))
        return any(item["visibility"] != "public" for item in self.items(ids))

    def spell(self, node, owner):
        """A type is named by its crate and its own name, so it may move between modules."""
        if node == {"generic": "Self"} and owner:
            return owner
        if isinstance(node, list):
            return f"({', '.join(self.spell(part, owner) for part in node)})" if node else ""
        if isinstance(node, str) and node.startswith("'") and node != "'static":
            return ""
        if not isinstance(node, dict):
            return str(node or "")
        if "path" in node and "id" in node:
            path = self.json["paths"].get(str(node["id"]), {}).get("path", [node["path"]])
            return f"{path[0]}::{path[-1].split('::')[-1]}{self.spell(node['args'], owner)}"
        words = []
        for key, value in node.items():
            word = key if value is True else self.spell(value, owner)
            words.append({"borrowed_ref": "&", "slice": "[]"}.get(key, "") + word)
        return " ".join(filter(None, words))


def parts_of(inner):
    """The ids of a type's fields or variants, or of a trait's items."""
    shape = inner.get("kind")
    if not isinstance(shape, dict):
        return inner.get("variants") or inner.get("items") or []
    [fields] = shape.values()
    return fields["fields"] if isinstance(fields, dict) else fields


def is_kept(old_file, new_file):
    if not new_file.exists():
        print(f"The crate {old_file.stem} is gone.")
        return False
    # The versions may be equal, so say what kind of release this must be able to be.
    command = ["cargo", "semver-checks", "--release-type", "minor"]
    command += ["--baseline-rustdoc", old_file, "--current-rustdoc", new_file]
    checked = subprocess.run(command, capture_output=True, text=True)
    if checked.returncode != 0:
        print(checked.stdout + checked.stderr)

    before, today = Crate(old_file).types(), Crate(new_file).types()
    changed = [path for path in before if today.get(path) != before[path]]
    for path in changed:
        print(f"{path}\n    was: {before[path]}\n    is:  {today.get(path, 'gone')}")
    print(f"{old_file.stem}: {len(before) - len(changed)} of {len(before)} signatures are kept.")
    return checked.returncode == 0 and not changed


release, today = map(Path, sys.argv[1:])
packages = json.loads((release / "packages.json").read_text())["packages"]
files = [
    f"{target['name']}.json"
    for package in packages
    for target in package["targets"]
    if package["publish"] != [] and "lib" in target["kind"]
]
broken = [file for file in files if not is_kept(release / "items" / file, today / file)]
if broken:
    sys.exit(f"Public items have changed in: {', '.join(Path(file).stem for file in broken)}")
