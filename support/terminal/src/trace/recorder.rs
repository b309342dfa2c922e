//! Turns what happens into the steps of a sequence diagram.

use std::{collections::HashMap, ops::Range};

use models::{Message, Origin, Output, Prompt, Reply, Request, Status, ToolCall, Usage};
use serde::Serialize;
use serde_json::Value;

use super::store::{Id, Store};
use crate::{agent, event::Event, text::count};

/// Serializes as the data of the page. All text is in the store, which masks it.
#[derive(Serialize)]
pub(crate) struct Recorder {
    version: u32,
    title: Id,
    intro: Option<Id>,
    /// False in the page that is written before the run.
    finished: bool,
    steps: Vec<Step>,
    nodes: Store,
    /// By each agent's serial.
    #[serde(skip)]
    agents: HashMap<usize, Now>,
    /// JSON-RPC requests with no response yet, by server, direction and id.
    #[serde(skip)]
    unanswered: HashMap<(String, bool, String), (usize, String)>,
    /// The parts of each system prompt that has any.
    #[serde(skip)]
    sections: HashMap<Id, Vec<Part>>,
}

/// A share of a request. Its tokens are an estimate.
#[derive(Clone, Copy, Serialize)]
struct Part {
    name: Id,
    tokens: u64,
}

/// Where one agent stands.
#[derive(Default)]
struct Now {
    history: Option<Id>,
    /// A prompt's steps. Only the next request shows which conversation they belong to.
    prompt: Range<usize>,
    /// The step of the latest request, and the body that has come back for it.
    request: Option<usize>,
    received: Option<Id>,
    turn: Option<OpenTurn>,
    window: Option<u64>,
}

/// A reply whose calls are being answered.
struct OpenTurn {
    history: Id,
    /// Each call's id and its result, in the order asked.
    results: Vec<(String, Option<Id>)>,
}

/// What a reply needs to know about its request.
#[derive(Clone, Copy)]
pub(crate) struct Asked {
    step: usize,
    history: Id,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Heading,
    Exhibit,
    Prompt,
    Added,
    Request,
    Reply,
    Answer,
    Call,
    Check,
    Decision,
    Result,
    ToServer,
    FromServer,
    ServerLog,
    Note,
    Warning,
    Failure,
}

#[derive(Serialize)]
struct Step {
    kind: Kind,
    label: Id,
    /// The name of the agent whose step this is, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<Id>,
    /// The model's or the server's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    party: Option<Id>,
    /// Words for people: a prompt, the gate's reason, a tool's output.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Id>,
    /// A list of lines that a server wrote, one after another.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Id>,
    /// The host's own shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    payload: Option<Id>,
    /// What really travelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    wire: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Id>,
    /// The step that this one answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    good: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Usage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<u64>,
}

impl Recorder {
    pub(super) fn new() -> Self {
        let mut nodes = Store::default();
        let program = std::env::current_exe().unwrap_or_default();
        let title = nodes.text(&program.file_stem().unwrap_or_default().to_string_lossy());
        let (steps, agents, unanswered, sections) = Default::default();
        let (intro, finished) = (None, false);
        Self { version: 1, title, intro, finished, steps, nodes, agents, unanswered, sections }
    }

    pub(crate) fn title(&mut self, title: &str, intro: &str) {
        (self.title, self.intro) = (self.nodes.text(title), Some(self.nodes.text(intro)));
    }

    pub(crate) fn heading(&mut self, title: &str, text: &str) {
        self.now().history = None;
        self.words(Kind::Heading, title, text);
    }

    pub(crate) fn exhibit(&mut self, label: &str, block: &str) {
        self.words(Kind::Exhibit, label, block);
    }

    pub(super) fn end(&mut self, failure: Option<&str>) {
        self.finished = true;
        if let Some(failure) = failure {
            self.words(Kind::Failure, failure, failure).good = Some(false);
        }
    }

    pub(crate) fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Prompt(prompt) => self.prompt(prompt),
            Event::Call(call) => self.call(Kind::Call, &call.name, call),
            Event::Result { call, output } => self.result(call, output),
            Event::Decision { call, allowed, reason } => {
                let check = self.steps.len();
                self.call(Kind::Check, &format!("may {} run?", call.name), call);
                let label = format!("{}: {reason}", if allowed { "allowed" } else { "refused" });
                let payload = self.steps[check].payload;
                let step = self.words(Kind::Decision, &label, reason);
                (step.payload, step.answers, step.good) = (payload, Some(check), Some(allowed));
            }
            Event::Frame { server, outgoing, message } => self.frame(server, outgoing, message),
            Event::Stderr { .. } | Event::Raw { .. } | Event::Cost(_) => {}
            Event::Exhibit { label, value } => {
                let payload = self.nodes.value(value);
                self.step(Kind::Exhibit, label).payload = Some(payload);
            }
            Event::Act { who, text, detail } => {
                let payload = detail.map(|detail| self.nodes.value(detail));
                self.words(Kind::Note, &format!("{who}: {text}"), text).payload = payload;
            }
            Event::Sections { system, parts } => {
                let parts = parts.iter().map(|&(name, tokens)| self.part(name, tokens)).collect();
                self.sections.insert(self.nodes.text(system), parts);
            }
            Event::Window(tokens) => self.now().window = Some(tokens),
            Event::Warning(text) => self.words(Kind::Warning, text, text).good = Some(false),
            Event::Note(text) => _ = self.words(Kind::Note, text, text),
        }
    }

    /// One step for each part, so that what the host added is not drawn as the user's.
    fn prompt(&mut self, prompt: &Prompt) {
        let first = self.steps.len();
        for (origin, text) in prompt.parts() {
            match origin {
                Origin::User => self.words(Kind::Prompt, text, text),
                host => self.words(Kind::Added, &format!("{host}: {text}"), text),
            };
        }
        self.now().prompt = first..self.steps.len();
    }

    /// Lines in a row from one source are one step, so that a traceback can be read.
    pub(crate) fn server_line(&mut self, server: &str, source: &str, line: &str) {
        let (party, label) = (Some(self.nodes.text(server)), self.nodes.text(source));
        let line = self.nodes.text(line);
        match self.steps.last_mut().filter(|step| (step.party, step.label) == (party, label)) {
            Some(Step { lines: Some(lines), .. }) => *lines = self.nodes.push(*lines, line),
            _ => {
                let lines = Some(self.nodes.list(&[line]));
                let step = self.step(Kind::ServerLog, source);
                (step.party, step.lines) = (party, lines);
            }
        }
    }

    pub(crate) fn request(&mut self, model: &str, request: Request<'_>) -> Asked {
        let messages: Vec<Id> = request.messages.iter().map(|each| self.message(each)).collect();
        let history = self.nodes.list(&messages);
        let now = self.now();
        (now.history, now.received) = (Some(history), None);
        for part in std::mem::take(&mut now.prompt) {
            self.steps[part].history = Some(history);
        }

        let (system, tools) =
            (self.nodes.text(request.system), self.nodes.serialized(&request.tools));
        let payload =
            self.nodes.object(&[("system", system), ("tools", tools), ("messages", history)]);
        let label =
            format!("{}, {}", count(messages.len(), "message"), count(request.tools.len(), "tool"));
        let (index, model) = (self.steps.len(), self.nodes.text(model));
        let (parts, window) = (self.parts(request, system), self.now().window);
        let step = self.step(Kind::Request, &label);
        (step.parts, step.window) = (parts, window);
        (step.party, step.payload) = (Some(model), Some(payload));
        self.now().request = Some(index);
        Asked { step: index, history }
    }

    fn parts(&mut self, request: Request<'_>, system: Id) -> Vec<Part> {
        let mut parts = Vec::new();
        for (name, tokens) in request.parts() {
            match self.sections.get(&system) {
                Some(sections) if name == "system" => parts.extend(sections),
                _ if tokens > 0 => parts.push(self.part(name, tokens)),
                _ => {}
            }
        }
        parts
    }

    fn part(&mut self, name: &str, tokens: u64) -> Part {
        Part { name: self.nodes.text(name), tokens }
    }

    pub(crate) fn sent(&mut self, body: &Value) {
        if let Some(request) = self.now().request {
            self.steps[request].wire = Some(self.nodes.value(body));
        }
    }

    pub(crate) fn received(&mut self, body: &Value) {
        self.now().received = Some(self.nodes.value(body));
    }

    pub(crate) fn reply(&mut self, asked: Asked, reply: &Reply) {
        let message = self.message(&Message::Assistant(reply.clone()));
        let history = self.nodes.push(asked.history, message);
        let results = reply.calls.iter().map(|call| (call.id.clone(), None)).collect();
        let now = self.now();
        (now.history, now.turn) = (Some(history), Some(OpenTurn { history, results }));

        let names: Vec<&str> = reply.calls.iter().map(|call| call.name.as_str()).collect();
        let label = if names.is_empty() {
            "final answer".to_owned()
        } else {
            format!("asks for {}", names.join(", "))
        };
        let (model, wire) = (self.steps[asked.step].party, self.now().received.take());
        let step = self.words(Kind::Reply, &label, &reply.text);
        (step.party, step.payload, step.wire) = (model, Some(message), wire);
        (step.answers, step.usage) = (Some(asked.step), reply.usage);
        if names.is_empty() {
            self.words(Kind::Answer, &reply.text, &reply.text);
        }
    }

    fn call(&mut self, kind: Kind, label: &str, call: &ToolCall) {
        let payload = self.nodes.serialized(call);
        self.step(kind, label).payload = Some(payload);
    }

    fn result(&mut self, call: &ToolCall, output: &Output) {
        let result = self.nodes.serialized(&call.answer(output.clone()));
        if let Some(now) = self.agents.get_mut(&agent::serial())
            && let Some(turn) = &mut now.turn
            && let Some((_, slot)) =
                turn.results.iter_mut().find(|(id, slot)| *id == call.id && slot.is_none())
        {
            *slot = Some(result);
            let so_far: Vec<Id> = turn.results.iter().filter_map(|(_, slot)| *slot).collect();
            let so_far = self.nodes.list(&so_far);
            let message = self.nodes.object(&[("results", so_far)]);
            now.history = Some(self.nodes.push(turn.history, message));
        }
        let label = format!("{}: {}", call.name, output.status);
        let step = self.words(Kind::Result, &label, &output.text());
        (step.payload, step.good) = (Some(result), Some(output.status == Status::Ok));
    }

    /// A response names no method, so it borrows the label of the request that has its id.
    fn frame(&mut self, server: &str, outgoing: bool, message: &Value) {
        let key = |outgoing: bool| (server.to_owned(), outgoing, message["id"].to_string());
        let failed = message.get("error").is_some() || message["result"]["isError"] == true;
        let (label, answers) = if let Some(method) = message["method"].as_str() {
            let subject = message["params"]["name"].as_str().or(message["params"]["uri"].as_str());
            let label = subject.map_or(method.to_owned(), |subject| format!("{method} {subject}"));
            if message.get("id").is_some() {
                self.unanswered.insert(key(outgoing), (self.steps.len(), label.clone()));
            }
            (label, None)
        } else {
            let outcome = if failed { "error" } else { "result" };
            match self.unanswered.remove(&key(!outgoing)) {
                Some((request, label)) => (format!("{outcome} of {label}"), Some(request)),
                None => (format!("{outcome} of no known request"), None),
            }
        };
        let (server, wire) = (self.nodes.text(server), self.nodes.value(message));
        let step = self.step(if outgoing { Kind::ToServer } else { Kind::FromServer }, &label);
        (step.party, step.wire, step.answers) = (Some(server), Some(wire), answers);
        step.good = failed.then_some(false);
    }

    /// Without the vendor's own copy of a reply, which the wire bodies already show.
    fn message(&mut self, message: &Message) -> Id {
        match message {
            Message::Assistant(reply) => {
                let plain = Reply::new(reply.text.clone(), reply.calls.clone());
                self.nodes.serialized(&Message::Assistant(plain))
            }
            Message::User(marked) => {
                let prompt = Prompt::from_marked(marked);
                let mut fields = vec![("user", self.nodes.text(&prompt.to_string()))];
                let origins: Vec<_> = prompt.parts().map(|(it, _)| it.to_string()).collect();
                if origins != ["user"] {
                    fields.push(("from", self.nodes.text(&origins.join(", "))));
                }
                self.nodes.object(&fields)
            }
            Message::Results(_) => self.nodes.serialized(message),
        }
    }

    fn now(&mut self) -> &mut Now {
        self.agents.entry(agent::serial()).or_default()
    }

    fn words(&mut self, kind: Kind, label: &str, text: &str) -> &mut Step {
        let text = (!text.is_empty()).then(|| self.nodes.text(text));
        let step = self.step(kind, label);
        step.text = text;
        step
    }

    fn step(&mut self, kind: Kind, label: &str) -> &mut Step {
        let (index, history) = (self.steps.len(), self.now().history);
        self.steps.push(Step {
            kind,
            label: self.nodes.text(label),
            agent: agent::name().map(|name| self.nodes.text(&name)),
            history,
            party: None,
            text: None,
            lines: None,
            payload: None,
            wire: None,
            answers: None,
            good: None,
            usage: None,
            parts: Vec::new(),
            window: None,
        });
        &mut self.steps[index]
    }
}
