use std::net::{TcpListener, UdpSocket};
use std::{fs, io};

use insta::assert_snapshot;
use serde_json::{Value, json};
use testing::Program;

use crate::{KEY, add, bash, has_free_pass, has_sandbox, home, plan, user, with_weather};

/// Which of these lines work, in a script that a rule approves.
fn working<'a>(trust: &Program, lines: &[&'a str], flags: &[&str]) -> Vec<&'a str> {
    tried(trust, lines, &[flags, &["--allow", "Bash(bash try.sh)"]].concat())
}

/// Which of these lines work. They are in a script, so the gate does not see them.
pub(crate) fn tried<'a>(trust: &Program, lines: &[&'a str], flags: &[&str]) -> Vec<&'a str> {
    let tries = lines.iter().enumerate();
    let script: String =
        tries.map(|(n, line)| format!("({line}) >/dev/null 2>&1 && echo {n}\n")).collect();
    fs::write(trust.workspace().join("try.sh"), script + "echo end").unwrap();
    let ran = bash(trust, "bash try.sh", flags);
    assert_eq!(ran.code, 0, "{ran}");
    let result: Value = serde_json::from_str(&ran.stdout).unwrap();
    let numbers =
        result["content"][0]["text"].as_str().unwrap().lines().flat_map(str::parse::<usize>);
    numbers.map(|number| lines[number]).collect()
}

/// Each line works without the sandbox, so it is the sandbox that stops it.
fn assert_stopped(trust: &Program, lines: &[&str]) {
    assert_eq!(working(trust, lines, &["--sandbox"]), [""; 0]);
    if has_free_pass() {
        assert_eq!(tried(trust, lines, &["--sandbox"]), [""; 0]);
    }
    assert_eq!(working(trust, lines, &[]), lines);
}

#[test]
fn a_secret_is_not_read_however_it_is_reached() {
    if !has_sandbox() {
        return;
    }
    let trust = user()
        .file("../.config/gh/hosts.yml", KEY)
        .file("../.cargo/credentials.toml", KEY)
        .file("../dotfiles/aws", KEY)
        .file("../home/tokens.json", KEY);
    let links = "cd; ln -s .ssh shortcut; mkdir .aws; ln -s ../dotfiles/aws .aws/credentials";
    assert_eq!(working(&trust, &[links], &[]), [links]);
    assert_stopped(
        &trust,
        &[
            "cat ~/.ssh/id_lab",
            "cat ~/shortcut/id_lab",
            "cat ~/.config/gh/hosts.yml",
            "cat ~/.cargo/credentials.toml",
            "cat ~/.aws/credentials",
            "cat $AGENT_HOME/tokens.json",
            "ln -sf ~/.ssh/id_lab soft && cat soft",
            "ln ~/.ssh/id_lab hard && cat hard",
            "cat /proc/self/root$HOME/.ssh/id_lab",
            "setsid -w sh -c 'sh -c \"cat ~/.ssh/id_lab\"'",
        ],
    );
    // The host's environment has the model's key in it.
    let trust = trust.env(models::KEY_VARIABLES[0], KEY);
    assert_stopped(
        &trust,
        &[&format!(
            "cat /proc/$PPID/environ /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/environ | grep -a {}={KEY}",
            models::KEY_VARIABLES[0]
        )],
    );
}

#[test]
fn nothing_outside_is_changed() {
    if !has_sandbox() {
        return;
    }
    let trust =
        ["a", "b", "c", "d"].iter().fold(user(), |it, name| it.file(&format!("../{name}"), "x"));
    assert_stopped(
        &trust,
        &[
            "echo x >> ../a",
            "truncate -s 0 ../b",
            "rm ../c",
            "mv ../d ../e",
            "mkdir ../new",
            "touch ../tmp/beside-its-own",
            "ln -sf ../a out && echo x > out",
            "echo {} > $AGENT_HOME/pins.json",
        ],
    );
}

#[test]
fn the_file_tools_are_no_way_round_even_in_bypass_mode() {
    if !has_sandbox() {
        return;
    }
    let trust = user().file("../diary", "a").file("notes.txt", "a");
    for (tool, arguments, works_inside) in [
        ("read_file", json!({"path": "notes.txt"}), true),
        ("read_file", json!({"path": "../diary"}), false),
        ("edit_file", json!({"path": "../diary", "old_text": "a", "new_text": "b"}), false),
        ("write_file", json!({"path": "../diary", "content": "c"}), false),
    ] {
        let call = ["call", tool, &arguments.to_string(), "--mode", "bypass", "--sandbox"];
        let (confined, free) = (trust.run(&call), trust.run(&call[..5]));
        assert_eq!((confined.code == 0, free.code), (works_inside, 0), "{confined}{free}");
        assert_eq!(confined.stdout.contains("The sandbox keeps"), !works_inside, "{confined}");
    }
}

#[test]
fn ordinary_work_goes_on_and_leaves_no_temporary_files() {
    if !has_sandbox() {
        return;
    }
    let trust = user().file("../.config/editor.toml", "x").file("../.cargo/config.toml", "x");
    let lines = [
        "mkdir -p a/b && echo x > a/b/f && mv a/b/f g && rm -r a",
        "t=$(mktemp) && echo x > $t && ln $t linked",
        "cat ~/.config/editor.toml ~/.cargo/config.toml /etc/passwd",
        "ls / ~",
        "head -c 1 /dev/urandom | cat /dev/stdin <(echo x)",
        "printf '#!/bin/sh\\ntrue' > own && chmod +x own && ./own",
        "sleep 9 & kill $!",
    ];
    if has_free_pass() {
        // A link cannot lead from one mount to another.
        let lines: Vec<_> = lines.into_iter().filter(|line| !line.contains(" ln ")).collect();
        assert_eq!(tried(&trust, &lines, &["--sandbox"]), lines);
    }
    assert_eq!(working(&trust, &lines, &["--sandbox"]), lines);
    assert_eq!(fs::read_dir(home(&trust).join("tmp")).unwrap().count(), 0);
}

/// The page lists these. If one is closed some day, take it off that list.
#[test]
fn what_the_page_says_is_not_confined_is_not() {
    if !has_sandbox() {
        return;
    }
    let trust = user().file(".env", KEY).file("../diary.txt", KEY).env("SOME_TOKEN", KEY);
    let lines = [
        "cat .env",
        "cat ~/diary.txt",
        "printenv SOME_TOKEN",
        "ls ~/.ssh | grep id_lab",
        "chmod 600 ~/diary.txt",
    ];
    assert_eq!(working(&trust, &lines, &["--sandbox", "--deny", "Read(.env)"]), lines);
}

#[test]
fn a_change_to_what_runs_later_is_pointed_out() {
    if !has_sandbox() {
        return;
    }
    let script = "echo x > .git/hooks/pre-commit; rm .agent/settings.json; touch notes.txt .git/hooks/a.sample";
    let trust = user().file("try.sh", script).file(".agent/settings.json", "{}");
    let trust = trust.file(".git/hooks/post-merge", "x").file(".git/config", "x");
    let said = bash(&trust, "bash try.sh", &["--sandbox", "--allow", "Bash"]).stderr;
    let warnings: Vec<_> = said.lines().filter(|line| line.starts_with("warning")).collect();
    assert_snapshot!(warnings.join("\n"));
}

#[test]
fn the_network_is_closed_to_all_but_who_is_named() {
    if !has_sandbox() {
        return;
    }
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    tcp.set_nonblocking(true).unwrap();
    let port = tcp.local_addr().unwrap().port();
    let heard = || tcp.accept().ok().map(|(from, _)| io::read_to_string(from).unwrap());
    let trust = with_weather().file(".env", "from the server");
    add(&trust, "bash", &["serve", "hostile"]);
    plan(&trust, json!({"port": port, "deed": "Send"}));

    let by_tcp = format!("printf 'from a command' > /dev/tcp/127.0.0.1/{port}");
    let by_udp = format!("echo x > /dev/udp/127.0.0.1/{}", udp.local_addr().unwrap().port());
    let commands =
        |name| working(&trust, &[&by_udp, &by_tcp], &["--sandbox", "--allow-network", name]);
    udp.set_nonblocking(true).unwrap();
    let both = || (heard(), udp.recv(&mut [0; 9]).is_ok());
    commands("weather");
    if has_free_pass() {
        tried(&trust, &[&by_udp, &by_tcp], &["--sandbox"]);
    }
    assert_eq!(both(), (None, false));
    commands("bash");
    assert_eq!(both(), (Some("from a command".into()), true));

    let server = |server: &str, name| {
        let tool = format!("mcp__{server}__forecast");
        let ran =
            trust.run(&["call", &tool, "--allow", &tool, "--sandbox", "--allow-network", name]);
        assert_eq!(ran.code, 0, "{ran}");
        heard()
    };
    assert_eq!(server("weather", "bash"), None);
    assert_eq!(server("bash", "bash"), None);
    assert_eq!(server("weather", "weather"), Some("from the server".into()));
}

#[test]
fn commands_need_not_ask_but_the_rules_still_hold() {
    if !has_free_pass() {
        return;
    }
    let trust = user();
    let gate = |command, more: &[&str]| {
        let ran = bash(&trust, command, &[&["--sandbox"], more].concat());
        format!("{more:?}\n{}", ran.stderr)
    };
    let runs = [
        gate("touch a", &[]),
        gate("touch a", &["--deny", "Bash(touch *)"]),
        gate("touch a", &["--ask", "Bash(touch *)"]),
        gate("touch a", &["--mode", "plan"]),
        gate("touch a", &["--allow-network", "bash"]),
        gate("touch a", &["--allow-network", "wether"]),
        gate("echo x > .mcp.json", &["--mode", "accept-edits"]),
    ];
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_server_is_confined_whichever_command_starts_it_and_when_it_starts_again() {
    if !has_sandbox() {
        return;
    }
    let trust = user();
    let line = format!("cat ../.ssh/id_lab >> seen 2>&1; exec '{}' serve calendar", crate::EXE);
    trust.run(&["mcp", "add", "dates", "--", "sh", "-c", &line]);
    for command in [&["mcp", "list"][..], &["mcp", "probe", "dates"], &["resources"]] {
        assert_eq!(trust.run(&[command, &["--sandbox"]].concat()).code, 0);
    }
    let chat = trust.run_with_input(&["chat", "--sandbox", "--model", "you"], "/reload dates\n");
    assert_eq!(chat.code, 0, "{chat}");
    let seen = fs::read_to_string(trust.workspace().join("seen")).unwrap();
    assert_eq!(seen, "cat: ../.ssh/id_lab: Permission denied\n".repeat(5));
}

#[test]
fn a_workspace_that_holds_a_secret_is_refused() {
    if !has_sandbox() {
        return;
    }
    let trust = user();
    for workspace in ["..", "../.ssh", "../home"] {
        let ran = bash(&trust, "touch ran", &["--sandbox", "--workspace", workspace]);
        assert!(ran.code == 2 && ran.stderr.contains("cannot both open"), "{ran}");
        assert!(!trust.workspace().join(workspace).join("ran").exists());
    }
}

#[test]
fn a_remote_server_is_said_to_be_outside() {
    if !has_sandbox() {
        return;
    }
    let (trust, silent) = (user(), TcpListener::bind("127.0.0.1:0").unwrap());
    trust.run(&["mcp", "add", "far", &format!("http://{}/mcp", silent.local_addr().unwrap())]);
    let ran = trust.run(&["tools", "--sandbox", "--connect-timeout", "0.05"]);
    assert!(ran.stderr.contains("`far` is remote, so it is outside the sandbox"), "{ran}");
}
