//! A conversation that outlives the process. The loop is handed a model and a toolbox that write
//! to s19b's journal, so each message is on the disk before anything comes of it.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, ToolCall, ToolResult, ToolSpec};
use s01_loop::Toolbox;
use s19b_agent_as_server::{LocalStore, LocalTurn, Recorded};
use session::{Extra, Now, Session, Start};
use sha2::{Digest, Sha256};
use terminal::Interrupted;
use tokio_util::sync::CancellationToken;

/// How many conversations an error names.
const LISTED: usize = 10;

/// Which conversation to carry on, if any.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Resume {
    /// Carry on this workspace's last conversation
    #[arg(long = "continue", global = true, conflicts_with = "id")]
    pub last: bool,
    /// Carry on this conversation
    #[arg(long = "resume", global = true, value_name = "ID")]
    pub id: Option<String>,
}

/// One conversation at a time, in the journal. As an [`Extra`], it begins another at `/clear`.
#[derive(Clone)]
pub struct Saved {
    store: Arc<LocalStore>,
    /// The journal knows no workspaces, so each name begins with a hash of the workspace's path.
    prefix: String,
    current: Arc<Mutex<Current>>,
}

#[derive(Default)]
struct Current {
    /// `None` until something is said.
    name: Option<String>,
    turn: Option<LocalTurn>,
}

/// A model or a toolbox whose work is saved.
struct Saving<T: ?Sized>(Saved, Arc<T>);

#[async_trait]
impl Model for Saving<dyn Model> {
    fn name(&self) -> String {
        self.1.name()
    }

    fn max_tools(&self) -> usize {
        self.1.max_tools()
    }

    /// A prompt is saved here, as the model gets it, since a skill or a hook may have written it.
    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let Self(saved, model) = self;
        if let Some(Message::User(prompt)) = request.messages.last() {
            saved.begin_turn(prompt)?;
        }
        // `/context` makes a request outside any turn.
        let Some(model) = saved.recorded(model.clone()) else { return model.reply(request).await };
        let outcome = model.reply(request).await;
        if !outcome.as_ref().is_ok_and(|reply| !reply.calls.is_empty()) {
            saved.end_turn(outcome.as_ref().err());
        }
        outcome
    }
}

#[async_trait]
impl<T: Toolbox> Toolbox for Saving<T> {
    async fn list(&self) -> Vec<ToolSpec> {
        self.1.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        match self.0.recorded(self.1.clone()) {
            Some(toolbox) => toolbox.run(calls, stop).await,
            None => self.1.run(calls, stop).await,
        }
    }
}

#[async_trait(?Send)]
impl Extra for Saved {
    async fn start(&self, how: Start, _: Now<'_>) -> Result<()> {
        if how == Start::Cleared {
            self.current().name = None;
        }
        Ok(())
    }

    /// A turn that is still open got no answer: it was stopped, or ran out of turns.
    async fn after_turn(&self, _: &[Message]) -> Result<()> {
        self.end_turn(Some(&Interrupted.into()));
        Ok(())
    }

    async fn end(&self) {
        if let Some(name) = self.name().filter(|_| terminal::can_ask()) {
            terminal::note(format!("To carry on, use --continue, or --resume {name}"));
        }
    }
}

impl Saved {
    /// Opens the journal under `home`. Fails if `resume` asks for a conversation that it lacks.
    pub fn open(home: &Path, workspace: &Path, resume: &Resume) -> Result<Self> {
        let hash = Sha256::digest(workspace.as_os_str().as_encoded_bytes());
        let prefix = format!("{:08x}-", u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]));
        let store = Arc::new(LocalStore::open(home).map_err(terminal::usage)?);
        let saved = Self { store, prefix, current: Arc::default() };
        saved.current().name = saved.choose(resume).map_err(terminal::usage)?;
        Ok(saved)
    }

    /// `model`, with each prompt and each reply saved.
    pub fn model(&self, model: Arc<dyn Model>) -> Box<dyn Model> {
        Box::new(Saving(self.clone(), model))
    }

    /// `toolbox`, with each result saved.
    pub fn toolbox<T: Toolbox>(&self, toolbox: T) -> impl Toolbox + use<T> {
        Saving(self.clone(), Arc::new(toolbox))
    }

    /// `session`, with the history of the conversation that was asked for, if one was.
    pub fn resume<'a>(&self, session: Session<'a>) -> Result<Session<'a>> {
        let Some(name) = self.name() else { return Ok(session) };
        let history = self.store.history(&name)?;
        terminal::note(format!("Carrying on, after {} messages.", history.len()));
        Ok(session.resume(history))
    }

    /// What `--resume` takes. `None` if nothing has been said.
    pub fn name(&self) -> Option<String> {
        self.current().name.clone()
    }

    fn choose(&self, resume: &Resume) -> Result<Option<String>> {
        let names = self.store.names()?;
        let mut ours = names.iter().filter(|name| name.starts_with(&self.prefix));
        match &resume.id {
            None if !resume.last => Ok(None),
            None => match ours.next() {
                Some(name) => Ok(Some(name.clone())),
                None => Err(anyhow!("this workspace has no conversation to continue")),
            },
            Some(id) if names.contains(id) => {
                if !id.starts_with(&self.prefix) {
                    terminal::warn(
                        "that conversation began in another workspace, or under `serve agent`",
                    );
                }
                Ok(Some(id.clone()))
            }
            Some(id) => {
                let mut error = format!("there is no conversation {:?}", disk::head(id, 200));
                for (index, name) in ours.take(LISTED).enumerate() {
                    error += if index == 0 { ". This workspace's latest are:" } else { "" };
                    error += &format!("\n{name}  {}", self.opening(name)?);
                }
                Err(anyhow!(error))
            }
        }
    }

    fn opening(&self, name: &str) -> Result<String> {
        Ok(match self.store.history(name)?.first().and_then(Message::prompt) {
            Some(prompt) => disk::head(&prompt.to_string(), 50).replace('\n', " "),
            None => String::new(),
        })
    }

    fn begin_turn(&self, prompt: &str) -> Result<()> {
        let mut current = self.current();
        let fresh = || format!("{}{:08x}", self.prefix, fastrand::u32(..));
        let name = current.name.clone().unwrap_or_else(fresh);
        *current = Current { turn: Some(self.store.begin_turn(&name, prompt)?), name: Some(name) };
        Ok(())
    }

    /// Every message is on the disk by now. If the end cannot be written, the next reader adds one.
    fn end_turn(&self, error: Option<&anyhow::Error>) {
        if let Some(turn) = self.current().turn.take() {
            turn.end(error).unwrap_or_else(terminal::warn);
        }
    }

    fn recorded<T>(&self, inner: T) -> Option<Recorded<T>> {
        Some(self.current().turn.as_ref()?.recorded(inner))
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
