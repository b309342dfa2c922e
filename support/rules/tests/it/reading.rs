/// The commands of a line that must be understood, with the files of its redirects after them.
#[track_caller]
fn understood(text: &str) -> String {
    let line = rules::shell::read(text);
    assert!(line.doubts.is_empty(), "{text:?}: {:?}", line.doubts);
    let commands = line.commands.iter().filter(|c| c.needs_permission()).map(ToString::to_string);
    let files = line.files.iter().filter(|file| file.is_redirect);
    let files = files.map(|f| format!("{}{}", if f.writes { '>' } else { '<' }, f.path.display()));
    commands.chain(files).collect::<Vec<_>>().join(" · ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        assert_eq!(understood(line), *expected, "{line:?}");
    }
}

#[track_caller]
fn doubted(lines: &[&str]) {
    let missed: Vec<_> =
        lines.iter().filter(|line| rules::shell::read(line).doubts.is_empty()).collect();
    assert!(missed.is_empty(), "taken as understood: {missed:#?}");
}

#[test]
fn every_operator_and_a_newline_separate_commands() {
    for separator in ["; ", " && ", " || ", " | ", " |& ", " & ", "\n", ";\n\n", " # note\n", "&&"]
    {
        assert_eq!(understood(&format!("ls{separator}rm x")), "ls · rm x");
    }
    check(&[("ls\n\\rm x", "ls · \\rm x"), ("ls \\\n  -l &&\n  pwd", "ls -l · pwd")]);
}

#[test]
fn quotes_and_comments_hide_operators() {
    check(&[
        (r#"git commit -m "a; b""#, r#"git commit -m "a; b""#),
        ("echo '$(rm x)' a\\;b # ; rm x", "echo '$(rm x)' a\\;b"),
        ("echo a#b; pwd", "echo a#b · pwd"),
        (r#"echo "\$(rm x)" "é 𱡀" {𱡀"#, r#"echo "\$(rm x)" "é 𱡀" {𱡀"#),
        ("", ""),
    ]);
}

#[test]
fn commands_are_found_wherever_they_sit() {
    check(&[
        ("echo $(a) `b` \"x $(c)\"", "a · b · c · echo $(a) `b` \"x $(c)\""),
        ("(a; { b; }) && ! c", "a · b · c"),
        ("diff <(a) <(b) > >(c)", "a · b · c · diff <(a) <(b)"),
        ("if a; then b; elif c; then d; else e; fi", "a · b · c · d · e"),
        ("for f in $(a) *.rs; do b \"$f\"; done", "a · b \"$f\""),
        ("while IFS= read -r line; do a; done < in", "IFS= read -r line · a · <in"),
        ("case $(a) in x|y) b;; *) c;; esac", "a · b · c"),
        ("x=$(a); [[ -n $x && $(b) == y* ]] && [ -f \"$x\" ]", "a · b · [ -f \"$x\" ]"),
        ("cat <<< \"$(a)\"", "a · cat"),
    ]);
}

#[test]
fn a_here_document_is_data_except_for_its_substitutions() {
    check(&[
        ("cat > out <<'EOF'\nrm x; $(rm y) \"\nEOF\nls", "cat · ls · >out"),
        (
            "cat <<EOF > out | wc\nrm x `a` $HOME\n  $(b \"c\")\nEOF",
            "cat · wc · a · b \"c\" · >out",
        ),
        ("cat <<-A <<B\n\tA b\n\tA\n B\nB\nls", "cat · ls"),
    ]);
    let commit = "git commit -m \"$(cat <<'EOF'\nDon't panic (again)\n\nRun `x`.\nEOF\n)\"";
    assert_eq!(understood(commit), format!("cat · {commit}"));
}

#[test]
fn wrappers_are_looked_through() {
    check(&[
        ("timeout -k 1 5 nice -n5 env -i A=1 rm x", "timeout -k 1 5 nice -n5 env -i A=1 rm x"),
        ("sudo -u root rm x", "sudo -u root rm x · sudo -u root rm x"),
        ("bash -euo pipefail -c 'a; b'", "bash -euo pipefail -c 'a; b' · a · b"),
        ("eval 'a;' b", "eval 'a;' b · a · b"),
        ("find . -exec a {} \\; -exec b {} +", "find . -exec a {} \\; -exec b {} + · a {} · b {}"),
        ("find \"$dir\" -name '*.rs'", "find \"$dir\" -name '*.rs'"),
        ("command -v rm", "command -v rm"),
    ]);
}

#[test]
fn a_redirect_is_a_file_unless_it_is_a_stream() {
    check(&[
        ("a >x 2>>y &>z >|w <v", "a · >x · >y · >z · >w · <v"),
        ("> x a b; { c; } > 'y z'", "a b · c · >x · >y z"),
        ("a | b > x c", "a · b c · >x"),
        ("a <> x", "a · <x · >x"),
        ("[ a > b ]", "[ a ] · >b"),
        ("a 2>&1 >/dev/null >&2 2>&- </dev/null", "a"),
    ]);
    let home = std::env::home_dir().unwrap();
    assert_eq!(rules::shell::read("a > ~/x").files[0].path, home.join("x"));
    assert_eq!(understood("a > '~/x'"), "a · >~/x");
}

#[test]
fn plain_expansions_are_understood() {
    for word in
        ["$x", "${x}", "${#x}", "${x:-a b}", "${x%.rs}", "${x/a/b}", "${x:1:2}", "$((1 + 2))"]
    {
        assert_eq!(understood(&format!("echo {word}")), format!("echo {word}"));
    }
}

#[test]
fn a_program_must_have_a_known_name() {
    doubted(&["$x", "r${x}m y", "$(echo rm) x", "/bin/r? x", "{rm,x}", "r\\\nm x", "xargs env"]);
    doubted(&["timeout $x ls", "env A=$x ls", "env -S 'rm x'", "xargs -I{} {} x", "'CI=./a' ls"]);
    doubted(&[
        "find . $x",
        "find . -exec {} \\;",
        "find *",
        "strace rm x",
        "xargs -I CI env CI=1 a",
    ]);
}

#[test]
fn code_that_cannot_be_seen_is_a_doubt() {
    doubted(&["eval \"$x\"", "bash -c \"$x\"", "echo rm | sh", "bash <<< 'rm x'", "source <(a)"]);
    doubted(&[". /dev/stdin", "bash -s x", "zsh -c ls", "sh -c 'ls &> /dev/null rm x'"]);
    doubted(&["ls() { rm x; }", "trap 'rm x' EXIT", "alias ls=rm", "hash -p /bin/rm ls", "set -k"]);
}

#[test]
fn whatever_may_evaluate_a_value_is_a_doubt() {
    doubted(&["echo $((x))", "echo $[x]", "((x))", "echo ${a[x]}", "echo ${s:x}", "echo ${!x}"]);
    doubted(&[
        "echo ${x@P}",
        "echo ${x:=y}",
        "echo \"${x:-'$(a)'}\"",
        "a[x]=1",
        "x=(a b)",
        "let x",
    ]);
    doubted(&["printf -v x y", "printf \"$x\"", "test -v 'a[x]'", "[ $x ]", "[[ x -eq 1 ]]"]);
    doubted(&["read 'a[x]'", "declare -i x", "for ((;;)); do a; done", "echo \"$\\\n(a)\""]);
}

#[test]
fn a_variable_that_steers_the_shell_is_a_doubt() {
    doubted(&["PATH=. ls", "PATH=.; ls", "export PATH=.", "env LD_PRELOAD=x ls", "BASH_ENV=x a"]);
    doubted(&["for PATH in .; do ls; done", "read PATH", "unset PATH", "LC_ALL=zh_CN.GBK a"]);
}

#[test]
fn a_redirect_must_lead_to_a_known_place() {
    doubted(&["a > $x", "a > \"$PWD/x\"", "a > *.rs", "a > ~root/x", "a >& x", "a {fd}> x"]);
    doubted(&[
        "cd $sub && a > x",
        "CDPATH=/ cd etc && a > x",
        "for i in 1 2; do a > x; cd sub; done",
        "ln -s .. d; a > d/x",
    ]);
    doubted(&["a < /dev/tcp/localhost/1", "a > /proc/self/cwd/x", "a 1< x > /dev/stdout"]);
    check(&[("cd sub && a > /dev/null 2> /tmp/x", "cd sub · a · >/tmp/x")]);
}

#[test]
fn what_does_not_parse_is_a_doubt() {
    doubted(&[
        "echo 'a",
        "echo \"a",
        "echo $(a",
        "if a",
        "a &&",
        "a )",
        "{a;}",
        "a\0b",
        "cat <<E\na",
    ]);
    doubted(&["cat <<EOF\nE\\\nOF\nrm x\nEOF", "echo $(cat <<E\nE)\nrm x\nE\n)"]);
}

#[test]
fn a_semicolon_that_bash_may_lose_is_a_doubt() {
    doubted(&["a $(b <<E\nE\neval; c '$(rm x)')", "a $(b <<E; c; d\nE\n)"]);
    check(&[("b <<E\nE\nc; d $(e; f)", "b · c · e · f · d $(e; f)")]);
}
