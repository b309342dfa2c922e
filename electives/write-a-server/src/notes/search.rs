//! A tool that may take a while, and whose result is data.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::ProgressNotificationParam;
use rmcp::{Json, RoleServer, service::RequestContext, tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Notes;

const MAX_TITLES: i32 = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Query {
    /// A word or a phrase. Case does not count
    text: String,
}

#[derive(Default, Serialize, JsonSchema)]
struct Found {
    /// The first 20 notes that match
    titles: Vec<String>,
    /// How many match in all
    total: i32, // Not `usize`: TypeScript hosts would warn of its format, `uint`.
    /// The notes that could not be searched, and why
    skipped: Vec<String>,
}

#[tool_router(router = search_tools, vis = "pub(super)")]
impl Notes {
    /// Find the notes whose title or text holds a phrase. Gives their titles, for read_note.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn search_notes(
        &self,
        Parameters(query): Parameters<Query>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Found>, String> {
        let (titles, mut found) = (self.folder.titles()?, Found::default());
        for (done, title) in titles.iter().enumerate() {
            if context.ct.is_cancelled() {
                return Err("Cancelled.".into());
            }
            found.consider(title, self.folder.read(title).await, &query.text);
            report(&context, done + 1, titles.len()).await;
        }
        Ok(Json(found))
    }
}

impl Found {
    fn consider(&mut self, title: &str, note: Result<String, String>, phrase: &str) {
        let holds = |text: &str| text.to_lowercase().contains(&phrase.to_lowercase());
        match note {
            Ok(text) if holds(title) || holds(&text) => {
                self.total += 1;
                self.titles.extend((self.total <= MAX_TITLES).then(|| title.into()));
            }
            Ok(_) => {}
            Err(why) => self.skipped.push(format!("{title}: {why}")),
        }
    }
}

/// A client that wants progress says so, by sending a token with its call.
async fn report(context: &RequestContext<RoleServer>, done: usize, total: usize) {
    if let Some(token) = context.meta.get_progress_token()
        && done.is_multiple_of(total.div_ceil(10))
    {
        let step = ProgressNotificationParam::new(token, done as f64).with_total(total as f64);
        context.peer.notify_progress(step).await.ok();
    }
}
