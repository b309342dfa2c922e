#[track_caller]
fn refused(line: &str, limit: &str) {
    let doubts = rules::shell::read(line).doubts;
    assert!(doubts.iter().any(|doubt| doubt.contains(limit)), "{doubts:?}");
}

#[test]
fn each_limit_is_named() {
    refused(&"a".repeat(200_000), "128 KiB");
    refused(&format!("{}a{}", "a $(".repeat(20), ")".repeat(20)), "16 levels");
    refused(&format!("{}a", "nohup ".repeat(20)), "16 levels");
    refused(&format!("{}a", "eval ".repeat(20)), "16 levels");
    refused(&"a;".repeat(1001), "1000 commands");
    refused(&"a|".repeat(50_000), "1000 pipes");
    refused(&")".repeat(100_000), "parsing work");
    refused(&format!("a {}", ">x ".repeat(1001)), "1000 files");
    refused(&"a <<E\nb\nE\n".repeat(101), "100 here-documents");
    refused(&format!("export {}", "A=1 ".repeat(17)), "16 variables");
    refused("cd a; cd b; cd c; cd d; cd e; cd f; cd g; cat k", "64 folders");
}

#[test]
fn long_lines_of_real_use_are_within_the_limits() {
    let file = "std::cout << \"it's (\" << x << std::endl;\n".repeat(3000);
    let lines = [
        format!("cat > big.cpp <<'EOF'\n{file}EOF"),
        format!("{}a", "a b c && ".repeat(900)),
        format!("git add {}", "src/file.rs ".repeat(10_000)),
    ];
    for line in lines {
        assert_eq!(rules::shell::read(&line).doubts, Vec::<String>::new());
    }
}

#[test]
fn no_repeated_opening_overflows_the_stack_or_hangs() {
    let openings = [
        "(",
        "( ",
        "$(",
        "\"$(",
        "${",
        "${a:-",
        "$((",
        "{ ",
        "<(",
        "if ",
        "case a in a) ",
        "[[ ",
        "a <<A\n",
        "a <<A\n$(",
        "`$(",
        "[ ",
        "a=(",
    ];
    for opening in openings {
        let line = opening.repeat(20_000 / opening.len());
        assert!(!rules::shell::read(&line).doubts.is_empty(), "{opening}");
    }
}
