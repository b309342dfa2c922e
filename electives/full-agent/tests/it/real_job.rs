//! One real job with everything on, and a person at a terminal. Only the model is scripted.
//! `tests/outside.rs` does the same job with two official servers.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};
use std::{process::Command, thread};

use nix::pty::{Winsize, openpty};
use serde_json::{Value, json};
use testing::Program;

const TOTAL: &str = "total() { echo $(( $1 - $2 )); }\n";
const TEST: &str =
    ". ./total.sh\n[ \"$(total 2 3)\" = 5 ] || { echo 'total is wrong' >&2; exit 2; }\n";
const SKILL: &str = "---\ndescription: How to fix a bug\n---\nRun test.sh before and after.";
const QUESTION: &str = "┃ y/";

/// A server's entry, one call of it, and a part of what that must return.
pub(crate) struct Server {
    pub(crate) entry: Value,
    pub(crate) tool: &'static str,
    pub(crate) arguments: Value,
    pub(crate) returns: &'static str,
}

/// `reader` comes with a plugin, and reads the bug. `differ` is the project's, and shows the fix.
pub(crate) fn run(reader: Server, differ: Server) {
    let program = Program::new(env!("CARGO_BIN_EXE_full-agent"))
        .file("AGENTS.md", "Begin each commit's subject with fix:")
        .file(".mcp.json", json!({"mcpServers": {"differ": differ.entry}}).to_string())
        .file("total.sh", TOTAL)
        .file("test.sh", TEST)
        .file("build.log", "step ok, ".repeat(700));
    let git = |line: &str| {
        let mut git = Command::new("git");
        let ran = git.args(line.split(' ')).current_dir(program.workspace()).output().unwrap();
        assert!(ran.status.success(), "git {line}: {ran:?}");
        String::from_utf8(ran.stdout).unwrap()
    };
    let settings = ["user.name test", "user.email test@example.com", "commit.gpgsign false"];
    git("init");
    settings.iter().for_each(|setting| drop(git(&format!("config {setting}"))));
    git("add .");
    git("commit -m start");

    let hook = json!({"type": "command", "if": "Bash(git commit *)", "command": "sh test.sh"});
    let manifest = json!({"name": "kit", "mcpServers": {"reader": reader.entry},
        "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}});
    let beside = |name: &str, text: &str| {
        disk::write_atomic(&program.home().with_file_name(name), text.as_bytes()).unwrap()
    };
    beside("kit/.claude-plugin/plugin.json", &manifest.to_string());
    beside("kit/skills/fix/SKILL.md", SKILL);

    let ask = |args: &[&str], turns: Value| {
        let script = json!({"in_order": true, "strict": true, "window": 8000, "turns": turns});
        beside("script.json", &script.to_string());
        let mut command = program.command(args);
        command.args(["--model=script:../script.json", "--plugin-dir=../kit"]);
        command.args(["--mode=accept-edits", "--tool-search=on", "--context-window=8000"]);
        command.args(trust::sandbox::check().is_ok().then_some("--sandbox"));
        command.args(trust::sandbox::check_free_pass().is_err().then_some("--allow=Bash"));
        at_a_terminal(command, "a")
    };
    let call =
        |name: &str, arguments: Value| json!({"calls": [{"name": name, "arguments": arguments}]});
    let bash = |command| call("bash", json!({"command": command}));
    let summary = json!({"when": compaction::SUMMARISER, "say": "total.sh subtracts."});
    let mut log = call("read_file", json!({"path": "build.log"}));
    log["say"] = "I will go through the log again. ".repeat(100).into();
    let (read, diff) =
        (format!("mcp__reader__{}", reader.tool), format!("mcp__differ__{}", differ.tool));
    let commit = "git commit -am 'fix: add, do not subtract'";

    let first = ask(
        &["ask", "The test fails. Find out why."],
        json!([
            summary,
            call("load_skill", json!({"name": "kit:fix"})),
            call("find_tools", json!({"query": reader.tool})),
            call("find_tools", json!({"query": differ.tool})),
            bash("sh test.sh"),
            call("run_agent", json!({"agent": "Explore", "prompt": "Where is total defined?"})),
            call("search_files", json!({"text": "total()"})),
            {"say": "{{last}}"},
            log, log, log, log,
            call(&read, reader.arguments),
            {"say": "It subtracts."},
        ]),
    );
    let second = ask(
        &["ask", "Fix it, and commit.", "--continue"],
        json!([
            summary,
            bash(commit),
            call("edit_file", json!({"path": "total.sh", "old_text": "$1 - $2", "new_text": "$1 + $2"})),
            bash("sh test.sh && echo test $((6 * 7)) passed"),
            call(&diff, differ.arguments),
            bash(commit),
            {"say": "SKILL {{1}} SYSTEM {{system}}"},
        ]),
    );

    let shown = format!("{first}{second}");
    assert_eq!(git("log --format=%s"), "fix: add, do not subtract\nstart\n", "{shown}");
    assert_eq!(git("show HEAD:total.sh"), TOTAL.replace('-', "+"));
    assert_eq!(git("status --porcelain"), "");
    assert_eq!(shown.matches(QUESTION).count(), 3, "{shown}");
    assert!(first.contains("summarised old work"), "{shown}");

    let journal = fs::read_to_string(program.home().join("conversations/journal.jsonl")).unwrap();
    let results: String = journal.lines().filter(|line| line.contains(r#"{"results":"#)).collect();
    let blocked = "Blocked by a hook: total is wrong";
    for told in ["total.sh:1: total()", reader.returns, blocked, "test 42 passed", differ.returns] {
        assert!(results.contains(told), "the model was never told {told:?}:\n{shown}");
    }
    let answer = journal.lines().rfind(|line| line.contains("SKILL")).unwrap();
    assert!(answer.contains("before and after.") && answer.contains("with fix:"), "{answer}");
}

/// Runs `command` on a pseudo-terminal, and gives each question this `answer`. Returns the screen.
pub(crate) fn at_a_terminal(mut command: Command, answer: &str) -> String {
    let pty =
        openpty(&Winsize { ws_row: 50, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
    let end = || pty.slave.try_clone().unwrap();
    command.env("NO_COLOR", "1").env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end());
    let (mut child, mut keyboard) = (command.spawn().unwrap(), File::from(pty.master));
    let (mut screen, (show, shown)) = (keyboard.try_clone().unwrap(), channel());
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = screen.read(&mut buffer) {
            show.send(buffer[..length].to_vec()).ok();
        }
    });

    let (mut bytes, mut answered, start) = (Vec::new(), 0, Instant::now());
    loop {
        if start.elapsed() > Duration::from_secs(180) {
            child.kill().unwrap();
        }
        let status = child.try_wait().unwrap();
        while let Ok(more) = shown.recv_timeout(Duration::from_millis(50)) {
            bytes.extend(more);
        }
        let text = String::from_utf8_lossy(&bytes);
        if let Some(status) = status {
            assert!(status.success(), "{text}");
            return text.into();
        }
        if text.matches(QUESTION).count() > answered {
            keyboard.write_all(format!("{answer}\n").as_bytes()).unwrap();
            answered += 1;
        }
    }
}
