use insta::assert_snapshot;
use testing::Program;

const SCRIPT: &str = r#"{"turns": [
    {"calls": [{"name": "read_file", "arguments": {"path": "notes.txt"}}]},
    {"say": "It is {{1}}."},
    {"say": "Still {{1}}."}
]}"#;

fn s01() -> Program {
    Program::new(env!("CARGO_BIN_EXE_s01-loop"))
}

fn project() -> Program {
    s01().file("notes.txt", "pelican-42").file("script.json", SCRIPT)
}

#[test]
fn demo() {
    let s01 = s01();
    assert_snapshot!(s01.run(&[]));
    assert!(s01.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(s01().run(&["payoff"]));
}

#[test]
fn ask_puts_only_the_answer_on_stdout() {
    assert_snapshot!(project().run(&["ask", "Which release?", "--model", "script:script.json"]));
}

#[test]
fn chat_remembers_earlier_turns() {
    let ran =
        project().run_with_input(&["chat", "--model", "script:script.json"], "Which?\n\nSure?\n");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "It is pelican-42.\nStill pelican-42.\n"));
}

#[test]
fn help_is_not_a_prompt() {
    let typed = "/help\n /help me\nWhich?\n";
    let ran = project().run_with_input(&["chat", "--model", "script:script.json"], typed);
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "It is pelican-42.\n"));
    assert_eq!(ran.stderr.matches("/clear starts afresh").count(), 2, "{ran}");
}

#[test]
fn chat_says_so_when_it_leaves_a_prompt_out() {
    let s01 = s01().file("script.json", r#"{"turns": [{"say": "Hello."}]}"#);
    let args = ["chat", "--model", "script:script.json", "--wire"];
    let ran = s01.run_with_input(&args, "Hello.\nPast the end of the script.\nAgain.\n");
    let last_request = ran.stderr.rsplit("host → model").next().unwrap();
    assert!(last_request.contains("Again.") && !last_request.contains("Past the end"), "{ran}");
    assert!(last_request.contains("it is left out of the history"), "{ran}");
}

#[test]
fn you_can_play_the_model() {
    let typed = "read_file {\"path\": \"notes.txt\"}\nIt is pelican-42.\n";
    assert_snapshot!(project().run_with_input(&["ask", "Which release?", "--model", "you"], typed));
}

#[test]
fn with_no_model_it_lists_the_choices() {
    assert_snapshot!(s01().run(&["ask", "Hello?"]));
}

#[test]
fn the_exit_status_tells_a_failed_task_from_wrong_usage() {
    let code =
        |args: &[&str]| project().run(&[&["--model", "script:script.json"], args].concat()).code;
    assert_eq!(code(&["ask", "Which?", "--max-turns", "1"]), 1);
    assert_eq!(code(&["ask", " "]), 2);
    assert_eq!(code(&["ask", "Which?", "--workspace", "missing"]), 2);
}

#[test]
fn an_empty_answer_is_pointed_out() {
    let s01 = s01().file("script.json", r#"{"turns": [{"say": ""}]}"#);
    let ran = s01.run(&["ask", "Well?", "--model", "script:script.json"]);
    assert!(ran.code == 0 && ran.stderr.contains("the model's answer is empty"), "{ran}");
}
