//! Showing a change. The user must see all that the model would, so nothing is cut short, and a
//! character that takes no room on the screen is spelled out.

use std::time::{Duration, Instant};

use models::ToolSpec;
use similar::{Algorithm, capture_diff_slices_deadline, group_diff_ops};

use crate::pins::Offer;

/// After this long the difference is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

impl Offer {
    /// What is new or changed in `now`, if anything is. A tool that has gone can do no harm.
    pub(crate) fn difference(&self, now: &Offer) -> Option<String> {
        let mut shown = Vec::new();
        if self.instructions != now.instructions {
            shown.push("its instructions, and so all of its tools".to_owned());
            shown.extend(compare(self.instructions.as_deref(), now.instructions.as_deref()));
        }
        for (name, tool) in &now.tools {
            let before = self.tools.get(name);
            if before != Some(tool) {
                let which = if before.is_some() { "tool" } else { "new tool" };
                shown.push(format!("{which} `{}`", visible(name)));
                shown.extend(compare(before.map(text).as_deref(), Some(&text(tool))));
            }
        }
        (!shown.is_empty()).then(|| shown.join("\n"))
    }
}

fn text(tool: &ToolSpec) -> String {
    let mut schema = tool.input_schema.clone();
    schema.sort_all_objects();
    format!("{}\nschema: {schema:#}", tool.description)
}

/// The lines that differ, and one on either side.
fn compare(old: Option<&str>, new: Option<&str>) -> Vec<String> {
    let [old, new] = [old, new]
        .map(|text| text.into_iter().flat_map(|text| text.split('\n')).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + PATIENCE);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let near = group_diff_ops(steps, 1).concat();
    let changes = near.iter().flat_map(|step| step.iter_changes(&old, &new));
    changes.map(|change| format!("{} {}", change.tag(), visible(change.value()))).collect()
}

fn visible(line: &str) -> String {
    let spell = |c: char| match c.is_ascii_graphic() || c.escape_debug().len() == 1 {
        true => c.to_string(),
        false => c.escape_unicode().to_string(),
    };
    line.chars().map(spell).collect()
}
