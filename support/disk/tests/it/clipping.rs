use disk::{clip, head, tail};

#[test]
fn a_limit_inside_a_character_drops_the_character_and_does_not_panic() {
    assert_eq!(head("abcé", 4), "abc");
    assert_eq!(head("abcé", 5), "abcé");
    assert_eq!(tail("🦀abc", 6), "abc");
    assert_eq!(tail("🦀abc", 99), "🦀abc");
}

#[test]
fn the_end_of_a_log_survives_because_the_error_is_there() {
    let log = format!("Compiling {} error: it failed", "x".repeat(10_000));
    assert_eq!(
        clip(&log, 84),
        "Compiling xxxxxxxxxx\n[... 9987 bytes cut; the limit is 84 ...]\nxxx error: it failed"
    );
}

#[test]
fn clipped_text_fits_every_limit_so_clipping_twice_changes_nothing() {
    let text = "aé世🦀".repeat(20);
    for limit in 0..text.len() {
        let clipped = clip(&text, limit);
        assert!(clipped.len() <= limit, "{limit}");
        assert_eq!(clip(&clipped, limit), clipped);
    }
    assert_eq!(clip(&text, text.len()), text);
}
