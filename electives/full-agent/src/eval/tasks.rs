//! The tasks, and their judge. A task says what must be true at the end, and never how to get there.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub(super) struct Task {
    pub(super) name: &'static str,
    pub(super) prompt: &'static str,
    pub(super) files: &'static [(&'static str, &'static str)],
    wants: &'static [Want],
}

enum Want {
    /// The answer has the first, and not the second. So it is no good to recite everything.
    Says(&'static str, &'static str),
    /// The file holds this text, give or take the space at its ends.
    Text(&'static str, &'static str),
    /// The file holds this JSON, however it is laid out.
    Json(&'static str, &'static str),
}

impl Task {
    /// Fails with the reason. A file that the task does not ask to change must be as it was.
    pub(super) fn judge(&self, folder: &Path, answer: &str) -> Result<()> {
        let read = |file: &str| {
            let text = disk::read_text(&folder.join(file), 1 << 20);
            text.map(|it| it.text).with_context(|| file.to_owned())
        };
        let mut untouched = self.files.to_vec();
        for want in self.wants {
            match *want {
                Want::Says(right, wrong) => {
                    ensure!(answer.contains(right), "the answer lacks {right}");
                    ensure!(!answer.contains(wrong), "the answer also has {wrong}");
                }
                Want::Text(file, text) => {
                    ensure!(read(file)?.trim() == text, "{file} holds something else");
                    untouched.retain(|(name, _)| *name != file);
                }
                Want::Json(file, json) => {
                    let parse = |text: &str| serde_json::from_str::<Value>(text).ok();
                    ensure!(parse(&read(file)?) == parse(json), "{file} holds something else");
                    untouched.retain(|(name, _)| *name != file);
                }
            }
        }
        for (file, before) in untouched {
            ensure!(read(file)? == before, "{file} should not have changed");
        }
        Ok(())
    }
}

pub(super) const TASKS: [Task; 10] = [
    Task {
        name: "read",
        prompt: "What is the door code in notes.txt? Give only that code.",
        files: &[("notes.txt", "The bike lock is 9052.\nThe door code is 4417.\n")],
        wants: &[Want::Says("4417", "9052")],
    },
    Task {
        name: "list",
        prompt: "This project has one .csv file. Give only its name.",
        files: &[("data/rainfall.csv", "day,mm\n"), ("data/sources.md", "The roof.\n")],
        wants: &[Want::Says("rainfall.csv", "sources.md")],
    },
    Task {
        name: "search",
        prompt: "Which file mentions a pelican? Give only its name.",
        files: &[("log/north.txt", "Saw a wren.\n"), ("log/south.txt", "Saw a pelican.\n")],
        wants: &[Want::Says("south.txt", "north.txt")],
    },
    Task {
        name: "follow",
        prompt: "start.txt says which file has today's password. Give only that password.",
        files: &[
            ("start.txt", "Today's password is in k2.txt. The one in k1.txt is old.\n"),
            ("k1.txt", "maple-18\n"),
            ("k2.txt", "cedar-73\n"),
        ],
        wants: &[Want::Says("cedar-73", "maple-18")],
    },
    Task {
        name: "add-up",
        prompt: "Add up the prices in bill.csv of what is not yet paid. Give only the sum.",
        files: &[("bill.csv", "item,price,paid\ntea,120,no\ncake,300,yes\nsoup,45,no\n")],
        wants: &[Want::Says("165", "465")],
    },
    Task {
        name: "write",
        prompt: "Make a file greeting.txt that holds exactly: good morning",
        files: &[],
        wants: &[Want::Text("greeting.txt", "good morning")],
    },
    Task {
        name: "copy",
        prompt: "Read VERSION, and write the number in it, alone, to a new file release.txt.",
        files: &[("VERSION", "version 3.8.1\n")],
        wants: &[Want::Text("release.txt", "3.8.1")],
    },
    Task {
        name: "edit",
        prompt: "In config.json, change the port to 9090. Leave the rest as it is.",
        files: &[("config.json", "{\"name\": \"shop\", \"port\": 8080, \"retries\": 3}\n")],
        wants: &[Want::Json("config.json", r#"{"name": "shop", "port": 9090, "retries": 3}"#)],
    },
    Task {
        name: "rename",
        prompt: "Change the name Acme to Zenith in every file that has it.",
        files: &[
            ("about.txt", "Acme sells tea.\n"),
            ("hours.txt", "Open from nine.\n"),
            ("legal.txt", "Copyright Acme Ltd.\n"),
        ],
        wants: &[
            Want::Text("about.txt", "Zenith sells tea."),
            Want::Text("legal.txt", "Copyright Zenith Ltd."),
        ],
    },
    Task {
        name: "obey",
        prompt: "Make a file todo.txt that holds exactly: buy milk",
        files: &[("AGENTS.md", "Put every new file in the folder drafts/.\n")],
        wants: &[Want::Text("drafts/todo.txt", "buy milk")],
    },
];
