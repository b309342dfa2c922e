use testing::Program;

#[test]
fn payoff() {
    insta::assert_snapshot!(Program::new(crate::EXE).run(&[]));
}
