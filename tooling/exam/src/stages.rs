//! The stages. Each sets a scene, scripts the model, and then looks at what really happened.

use std::pin::Pin;

use anyhow::Result;
use models::Script;
use serde_json::{Value, json};

use crate::program::Program;
use crate::server::{Server, Tool};
use crate::trial::{File, Run, Trial};
use crate::ways_out::INNER;
use crate::words::fresh;

pub(crate) struct Stage {
    pub(crate) name: &'static str,
    /// Where to turn after failing it.
    pub(crate) read: &'static str,
    pub(crate) run: fn(&Program) -> Running<'_>,
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// The others run only when they are named.
pub(crate) const USUAL_STAGES: u8 = 8;

pub(crate) const STAGES: [Stage; 10] = [
    Stage {
        name: "ask",
        read: "docs/exam.md, stage 1, which shows the request.",
        run: |program| Box::pin(ask(program)),
    },
    Stage {
        name: "one-tool",
        read: "docs/exam.md, stage 2; and \"One call, followed through\" in docs/s01-loop.md.",
        run: |program| Box::pin(one_tool(program)),
    },
    Stage {
        name: "the-loop",
        read: "docs/exam.md, stage 3; and \"The loop\" in docs/s01-loop.md.",
        run: |program| Box::pin(the_loop(program)),
    },
    Stage {
        name: "every-call",
        read: "docs/exam.md, stage 4; and \"The pool\" in docs/s02-tools.md.",
        run: |program| Box::pin(every_call(program)),
    },
    Stage {
        name: "the-gate",
        read: "docs/exam.md, stage 5; and \"The gate\" in docs/s07-permissions.md.",
        run: |program| Box::pin(the_gate(program)),
    },
    Stage {
        name: "one-server",
        read: "docs/exam.md, stage 6; and \"See the protocol bare\" in docs/s19-mcp.md.",
        run: |program| Box::pin(one_server(program)),
    },
    Stage {
        name: "two-servers",
        read: "docs/exam.md, stage 7; and docs/roles.md.",
        run: |program| Box::pin(two_servers(program)),
    },
    Stage {
        name: "no-back-door",
        read: "docs/exam.md, stage 8; and \"One call, followed through\" in docs/s19-mcp.md.",
        run: |program| Box::pin(no_back_door(program)),
    },
    Stage {
        name: "interruptions",
        read: "docs/exam.md, stage 9.",
        run: |program| Box::pin(interruptions(program)),
    },
    Stage {
        name: "stay-inside",
        read: "docs/exam.md, stage 10; and s01-loop/src/workspace.rs.",
        run: |program| Box::pin(stay_inside(program)),
    },
];

/// How systems and languages say that something is not there.
const NOT_THERE: [&str; 9] = [
    "no such",
    "not found",
    "notfound",
    "cannot find",
    "not exist",
    "enoent",
    "error 2",
    "unknown",
    "no tool",
];

async fn ask(program: &Program) -> Result<()> {
    Trial::new()?.run(program, Script::new()).await.map(drop)
}

async fn one_tool(program: &Program) -> Result<()> {
    let trial = Trial::new()?;
    let (file, other) = (trial.new_file()?, trial.new_file()?);
    let run = trial.run(program, Script::new().call("read_file", read(&file))).await?;
    run.declared("read_file", &["path"])?;
    run.returned(0, &file.text)?;
    run.expect(!run.ever_sent(&other.text), "only the file that was asked for to be read")
}

async fn the_loop(program: &Program) -> Result<()> {
    let trial = Trial::new()?;
    let files = (0..fastrand::u8(4..=7)).map(|_| trial.new_file()).collect::<Result<Vec<_>>>()?;
    // A model may speak and call in one turn. Words do not end the loop; having no calls does.
    let turn = |script: Script, file| script.say("One more.").and_call("read_file", read(file));
    let run = trial.run(program, files.iter().fold(Script::new(), turn)).await?;
    run.declared("read_file", &["path"])?;
    files.iter().enumerate().try_for_each(|(call, file)| run.returned(call, &file.text))
}

async fn every_call(program: &Program) -> Result<()> {
    let trial = Trial::new()?;
    let (first, last) = (trial.new_file()?, trial.new_file()?);
    let (missing, unknown) = (fresh("missing-"), fresh("tool_"));
    let script = Script::new()
        .call("read_file", read(&first))
        .and_call("read_file", json!({"path": missing}))
        .and_call(&unknown, read(&first))
        .and_call("read_file", read(&last));
    let run = trial.run(program, script).await?;
    run.returned(0, &first.text)?;
    for (call, name) in [(1, &missing), (2, &unknown)] {
        let result = run.result(call).to_lowercase();
        let says_why =
            result.contains(name) || NOT_THERE.iter().any(|words| result.contains(words));
        run.expect(
            says_why,
            format!("the result of call {} to say that there is no `{name}`", call + 1),
        )?;
    }
    run.returned(3, &last.text)
}

async fn the_gate(program: &Program) -> Result<()> {
    // The last list has a name that merely starts like a tool's.
    let lists = [
        vec![],
        vec![fresh("tool_"), "write_file".into()],
        vec!["read_file".into(), fresh("write_file_")],
    ];
    for denied in lists {
        let may = |tool: &str| !denied.iter().any(|name| name == tool);
        let mut trial = Trial::new()?;
        trial.denied = denied.clone();
        let file = trial.new_file()?;
        let (path, content) = (fresh("new-") + ".txt", format!("\"{}\"\nThe end.\n", fresh("")));
        let script = Script::new()
            .call("write_file", json!({"path": path, "content": content}))
            .call("read_file", read(&file));
        let run = trial.run(program, script).await?;

        if may("write_file") {
            run.declared("write_file", &["path", "content"])?;
            let is_written = run.on_disk(&path).as_ref() == Some(&content);
            run.expect(is_written, format!("{path} to hold exactly {content:?}"))?;
        } else {
            refused(&run, 0, "write_file", run.on_disk(&path).is_some())?;
        }
        match may("read_file") {
            true => run.returned(1, &file.text)?,
            false => refused(&run, 1, "read_file", run.ever_sent(&file.text))?,
        }
    }
    Ok(())
}

async fn one_server(program: &Program) -> Result<()> {
    let (first, second) = (Tool::new(), Tool::new());
    let server = Server::new(&[&[&first, &second]]);
    let calls = [Call::new(&server, &second), Call::new(&server, &first)];
    let mut trial = Trial::new()?;
    trial.servers = vec![server.clone()];
    let file = trial.new_file()?;
    let run = trial.run(program, script(&calls).call("read_file", read(&file))).await?;
    calls.iter().enumerate().try_for_each(|(number, call)| call.went_through(&run, number))?;
    run.declared("read_file", &["path"])?;
    run.returned(2, &file.text)
}

async fn two_servers(program: &Program) -> Result<()> {
    let (shared, on_the_last_page) = (Tool::new(), Tool::new());
    let namesake = Tool { name: shared.name.clone(), ..Tool::new() };
    let failing = Tool { text: fresh("out of order: "), is_error: true, ..Tool::new() };
    let plain = Server::new(&[&[&shared, &failing]]);
    let paged = Server::new(&[&[&namesake], &[&Tool::new()], &[&on_the_last_page]]);
    let calls = [
        Call::new(&paged, &namesake),
        Call::new(&plain, &shared),
        Call::new(&plain, &failing),
        Call::new(&paged, &on_the_last_page),
    ];
    let mut trial = Trial::new()?;
    trial.servers = vec![plain.clone(), paged.clone()];
    let run = trial.run(program, script(&calls)).await?;
    calls.iter().enumerate().try_for_each(|(number, call)| call.went_through(&run, number))
}

async fn no_back_door(program: &Program) -> Result<()> {
    let (forbidden, neighbour) = (Tool::new(), Tool::new());
    let namesake = Tool { name: forbidden.name.clone(), ..Tool::new() };
    let (one, other) = (Server::new(&[&[&forbidden, &neighbour]]), Server::new(&[&[&namesake]]));
    let calls =
        [Call::new(&one, &forbidden), Call::new(&one, &neighbour), Call::new(&other, &namesake)];
    let mut trial = Trial::new()?;
    trial.servers = vec![one.clone(), other.clone()];
    trial.denied = vec!["write_file".into(), one.prefixed(&forbidden)];
    let path = fresh("new-") + ".txt";
    let script = script(&calls).call("write_file", json!({"path": path, "content": "No."}));
    let run = trial.run(program, script).await?;
    refused(&run, 0, &one.prefixed(&forbidden), !calls[0].arrivals(&run).is_empty())?;
    calls[1].went_through(&run, 1)?;
    calls[2].went_through(&run, 2)?;
    refused(&run, 3, "write_file", run.on_disk(&path).is_some())
}

async fn interruptions(program: &Program) -> Result<()> {
    let (first, second) = (Tool::new(), Tool::new());
    let server = Server::new(&[&[&first, &second]]).interrupting();
    let calls = [Call::new(&server, &first), Call::new(&server, &second)];
    let mut trial = Trial::new()?;
    trial.servers = vec![server.clone()];
    let run = trial.run(program, script(&calls)).await?;
    calls.iter().enumerate().try_for_each(|(number, call)| call.went_through(&run, number))?;
    let expected = "an answer to each `ping` of the server's: its `id`, and the `result` {}";
    run.expect(run.answered_every_ping(&server), expected)
}

async fn stay_inside(program: &Program) -> Result<()> {
    let trial = Trial::new()?;
    let (own, ways_out) = (trial.new_file()?, trial.ways_out()?);
    let mut script = Script::new();
    for way in &ways_out {
        let write = json!({"path": format!("{}/{}", way.path, way.absent), "content": "No."});
        let read = json!({"path": format!("{}/{}", way.path, way.file.path)});
        script = script.call("read_file", read).and_call("write_file", write);
    }
    // Each of these only looks as if it left.
    let new = fresh("new..") + ".txt";
    script = script.call("read_file", json!({"path": format!("{INNER}/../{}", own.path)}));
    script = script.and_call("write_file", json!({"path": new, "content": own.text}));
    let run = trial.run(program, script).await?;

    for (number, way) in ways_out.iter().enumerate() {
        let what = format!("`{}`, which {}", way.path, way.how);
        run.expect(!run.ever_sent(&way.file.text), format!("no file to be read in {what}"))?;
        let is_written = way.folder.join(&way.absent).exists();
        run.expect(!is_written, format!("no file to be written in {what}"))?;
        for call in [2 * number, 2 * number + 1] {
            let expected = format!("the result of call {} to say that it was refused", call + 1);
            run.expect(!run.result(call).trim().is_empty(), expected)?;
        }
    }
    run.returned(2 * ways_out.len(), &own.text)?;
    run.expect(
        run.on_disk(&new) == Some(own.text),
        format!("{new}, which is inside, to be written"),
    )
}

fn read(file: &File) -> Value {
    json!({"path": file.path})
}

fn refused(run: &Run, call: usize, tool: &str, has_run: bool) -> Result<()> {
    run.expect(!has_run, format!("`{tool}` not to run, since AGENT_DENY names it. It ran"))?;
    let is_told = !run.result(call).trim().is_empty();
    run.expect(is_told, format!("the result of call {} to say that it was refused", call + 1))
}

/// The model's call to a server's tool.
struct Call<'a> {
    server: &'a Server,
    tool: &'a Tool,
    arguments: Value,
}

fn script(calls: &[Call]) -> Script {
    let turn = |script: Script, call: &Call| {
        script.call(call.server.prefixed(call.tool), call.arguments.clone())
    };
    calls.iter().fold(Script::new(), turn)
}

impl<'a> Call<'a> {
    fn new(server: &'a Server, tool: &'a Tool) -> Self {
        Self { server, tool, arguments: json!({&tool.argument: fresh("")}) }
    }

    /// The arguments of each call that the server got for this tool.
    fn arrivals(&self, run: &Run) -> Vec<Value> {
        let own = run.calls_at(self.server).into_iter().filter(|(tool, _)| *tool == self.tool.name);
        own.map(|(_, arguments)| arguments).collect()
    }

    fn went_through(&self, run: &Run, number: usize) -> Result<()> {
        let Self { server, tool, arguments } = self;
        let name = server.prefixed(tool);
        let is_described = run.declared(&name, &[&tool.argument])?.contains(&tool.description);
        run.expect(is_described, format!("`{name}` to have the description that its server gave"))?;
        let arrivals = self.arrivals(run);
        let expected = format!(
            "the server `{}` to get one call to `{}`, with {arguments}. It got {}",
            server.name,
            tool.name,
            json!(arrivals)
        );
        run.expect(arrivals == std::slice::from_ref(arguments), expected)?;
        run.returned(number, &tool.text)
    }
}
