//! `skills/NAME/SKILL.md` and `commands/NAME.md`. A command is a skill with no folder of its own.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::files::word;
use crate::found::Reading;
use crate::front_matter::one_line;
use crate::{Found, Part, Places};

/// They say what a file is, and ask nothing of a host.
const ONLY_DESCRIBE: [&str; 7] =
    ["name", "license", "compatibility", "metadata", "version", "author", "tags"];
const CHAT_COMMANDS: [&str; 4] = ["help", "clear", "exit", "quit"];

/// Instructions for one kind of task.
#[derive(Clone, Debug)]
pub struct Skill {
    /// One word. A plugin's is `plugin:name`.
    pub name: String,
    /// What it is for, on one line.
    pub description: String,
    /// What to type after `/name`.
    pub hint: Option<String>,
    /// The Markdown, as it is written.
    pub body: String,
    /// Where that is, with no links.
    pub file: PathBuf,
    /// The folder of its other files. A command has none.
    pub folder: Option<PathBuf>,
    /// Whether the model may load it.
    pub for_model: bool,
    /// Whether the user may type it.
    pub for_user: bool,
    /// What `$name` calls each argument, in order.
    pub(crate) arguments: Vec<String>,
    pub(crate) variables: Vec<(&'static str, PathBuf)>,
}

impl Places {
    /// Every skill and command.
    pub fn skills(&self) -> Found<Skill> {
        self.gather(self.iter(), &[Part::Skills, Part::Commands], read)
    }
}

pub(crate) fn read(file: &mut Reading<'_>) -> Result<Skill> {
    let parent = disk::real_path(file.path.parent().unwrap_or(file.path))?;
    if file.part == Part::Skills {
        rename(file)?;
    }
    let name = file.full_name();
    if CHAT_COMMANDS.contains(&name.as_str()) {
        file.remarks.push(format!("/{name} is the chat's own command; give this another name"));
    }

    let description = [Some(description(file)?), file.front.text("when_to_use")?];
    let is_hidden = file.front.flag("hide-from-slash-command-tool")?.unwrap_or(false);
    let mut variables = file.places.variables(file.place);
    variables.push(("CLAUDE_SKILL_DIR", parent.clone()));
    let skill = Skill {
        name,
        description: description.into_iter().flatten().collect::<Vec<_>>().join(" "),
        hint: file.front.text("argument-hint")?,
        body: std::mem::take(&mut file.front.body),
        file: file.real.clone(),
        folder: (file.part == Part::Skills).then_some(parent),
        for_model: !file.front.flag("disable-model-invocation")?.unwrap_or(false) && !is_hidden,
        for_user: file.front.flag("user-invocable")?.unwrap_or(true),
        arguments: file.front.list("arguments")?.unwrap_or_default(),
        variables,
    };

    file.unsupported = file.front.unread(&ONLY_DESCRIBE);
    let variables = ["${CLAUDE_SESSION_ID}", "${CLAUDE_EFFORT}", "${user_config."];
    let used = variables.iter().filter(|name| skill.body.contains(**name));
    file.unsupported.extend(used.map(|name| format!("`{}`", name.replace('.', ".*}"))));
    Ok(skill)
}

/// The format wants a skill to be named as its folder is. One that is not still loads.
fn rename(file: &mut Reading<'_>) -> Result<()> {
    let Some(name) = file.front.text("name")? else { return Ok(()) };
    let folder = file.name.clone();
    if word(&name) == name {
        file.name.clone_from(&name);
    }
    if name != folder && file.path.parent() != Some(&file.place.root) {
        file.remarks.push(format!("its `name` is not its folder's; it loads as `{}`", file.name));
    }
    Ok(())
}

fn description(file: &mut Reading<'_>) -> Result<String> {
    if let Some(description) = file.front.text("description")? {
        return Ok(description);
    }
    let mut lines = file.front.body.lines().map(|line| one_line(line.trim_start_matches('#')));
    let first = lines.find(|line| !line.is_empty()).context("it has no description and no text")?;
    if file.part == Part::Skills {
        file.remarks.push("it has no `description`, so its first line is used".into());
    }
    Ok(disk::head(&first, 200).into())
}
