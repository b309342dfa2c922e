//! What only happens when a person is there, played on a pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::fd::OwnedFd,
    process::{Child, Command},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use nix::{
    pty::{Winsize, openpty},
    sys::{
        signal::{Signal, kill},
        termios::{LocalFlags, tcgetattr},
    },
    unistd::Pid,
};

use crate::stage;

const PROMPT: &str = "user │ ";

struct Terminal {
    child: Child,
    keyboard: File,
    device: OwnedFd,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    fn plain(args: &[&str]) -> Self {
        Self::start(stage::command(args).env("NO_COLOR", "1"))
    }

    fn start(command: &mut Command) -> Self {
        let size = Winsize { ws_row: 24, ws_col: 60, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end());
        let keyboard = File::from(pty.master);
        let (mut screen, (show, output)) = (keyboard.try_clone().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                let _ = show.send(buffer[..length].to_vec());
            }
        });
        let child = command.spawn().unwrap();
        Self { child, keyboard, device: pty.slave, output, unread: Vec::new() }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for `text`, and returns all that was shown up to its end.
    fn see(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(text.len()).position(|w| w == text.as_bytes()) {
                return String::from_utf8(self.unread.drain(..at + text.len()).collect()).unwrap();
            }
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(more) => self.unread.extend(more),
                Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.device).unwrap().local_flags.contains(LocalFlags::ICANON)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn ctrl_c_clears_the_line_and_ctrl_d_ends_the_chat() {
    let mut terminal = Terminal::plain(&["chat"]);
    terminal.see(PROMPT);
    terminal.press("never mind\x03");
    terminal.see("\n");
    terminal.see(PROMPT);
    terminal.press("one\rtwo\r");
    assert!(!terminal.see("heard \"one\"").contains("heard \"never"));
    terminal.see("heard \"two\"");
    terminal.see(PROMPT);
    terminal.press("\x04");
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn a_run_that_is_ended_at_the_prompt_leaves_the_terminal_as_it_found_it() {
    let mut terminal = Terminal::plain(&["chat"]);
    terminal.see(PROMPT);
    assert!(terminal.is_raw());
    terminal.signal(Signal::SIGTERM);
    assert_eq!(terminal.child.wait().unwrap().code(), Some(130));
    assert!(!terminal.is_raw());
}

#[test]
fn what_was_typed_before_a_question_does_not_answer_it() {
    let mut terminal = Terminal::plain(&["hasty"]);
    terminal.see("working");
    terminal.press("y\ny");
    terminal.see("y\r\ny");
    terminal.signal(Signal::SIGINT);
    terminal.see("y/n? ");
    terminal.press("\n");
    terminal.see("Type one of y, n");
    terminal.see("y/n? ");
    terminal.press("n\n");
    terminal.see("chose Some('n')");
}

/// Types `keys` during a turn, and waits for the question that follows it.
fn typed_ahead(keys: &str) -> Terminal {
    let mut terminal = Terminal::plain(&["hasty"]);
    terminal.see("working");
    terminal.press(keys);
    terminal.see(keys.trim_end().rsplit('\n').next().unwrap());
    terminal.signal(Signal::SIGINT);
    terminal.see("y/n? ");
    terminal
}

#[test]
fn lines_that_were_typed_before_a_question_are_sent_after_it_in_order() {
    let mut terminal = typed_ahead("y\nalso the café\n");
    terminal.press("n\n");
    for shown in ["chose Some('n')", "heard \"y\"", "heard \"also the café\""] {
        terminal.see(shown);
    }
}

#[test]
fn half_a_line_waits_at_the_next_prompt() {
    let mut terminal = typed_ahead("and then");
    terminal.press("n\n");
    terminal.see("chose Some('n')");
    terminal.see("and then");
    terminal.press(" stop\r");
    terminal.see("heard \"and then stop\"");
}

#[test]
fn a_line_that_a_question_broke_into_is_joined_again() {
    let mut terminal = typed_ahead("run the te");
    terminal.press("sts\n");
    terminal.see("y/n? ");
    terminal.press("n\n");
    terminal.see("heard \"run the tests\"");
}

#[test]
fn a_question_shows_all_of_what_would_be_approved() {
    let details = format!("ls{}; rm\u{200b} \x1b[8mx{}last", " ".repeat(70), "\n".repeat(40));
    let mut terminal = Terminal::plain(&["question", &details]);
    terminal.see(PROMPT);
    terminal.press("go\r");
    terminal.see("Run this?");
    let shown = terminal.see("y/n? ");
    for part in ["↪ ", r"; rm\u200b \u001b[8mx", "last", "Scroll up to read it all"] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    assert!(shown.lines().all(|row| row.chars().count() <= 60), "{shown}");
}

#[test]
fn a_question_that_was_stopped_takes_no_line_and_leaves_none() {
    let mut terminal = Terminal::plain(&["question"]);
    terminal.see(PROMPT);
    terminal.press("go\r");
    terminal.see("y/n? ");
    terminal.press("half");
    terminal.see("half");
    terminal.signal(Signal::SIGINT);
    terminal.see("chose None");
    terminal.see(PROMPT);
    terminal.press("again\r");
    assert!(!terminal.see("y/n? ").contains("half"));
}

#[test]
fn a_spinner_is_wiped_before_the_next_line() {
    let mut terminal = Terminal::plain(&["wait", "in a turn"]);
    terminal.see("waiting for a signal");
    terminal.signal(Signal::SIGINT);
    assert!(terminal.see("the turn stopped").ends_with("        \rthe turn stopped"));
}

#[test]
fn an_answer_that_has_streamed_is_not_printed_again() {
    let mut terminal = Terminal::plain(&["echo", "ping"]);
    terminal.see("model │ ping");
    terminal.child.wait().unwrap();
    terminal.press("over");
    assert!(!terminal.see("over").contains("ping"));
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    assert!(Terminal::start(&mut stage::command(&["story"])).see("The end.").contains("\x1b["));
    assert!(!Terminal::plain(&["story"]).see("The end.").contains('\x1b'));
}
