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

#[test]
fn output_that_is_cut_keeps_its_encoding_at_both_ends() {
    let line = "编译失败，找不到文件\n";
    for start in [line, "ok\n"] {
        let text = start.repeat(400) + &line.repeat(100);
        let gbk = encoding_rs::GBK.encode(&text).0.into_owned();
        let utf16 = crate::utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
        for (bytes, notice) in [(gbk, crate::notice("GBK")), (utf16, String::new())] {
            for keep in 400..430 {
                let (first, last) = (&bytes[..keep], &bytes[bytes.len() - keep..]);
                let shown = disk::show_output(first, last, bytes.len() as u64, keep);
                assert!(shown.starts_with(&format!("{notice}{start}")), "{shown}");
                assert!(shown.ends_with(line) && !shown.contains('\u{fffd}'), "{shown}");
                assert!(shown.len() <= keep);
            }
        }
    }
}

#[test]
fn a_character_that_the_limit_cuts_is_no_sign_of_a_code_page() {
    let text = "x".repeat(99) + &"é ".repeat(99);
    let (start, end) = (&text.as_bytes()[..100], &text.as_bytes()[text.len() - 100..]);
    assert_eq!(disk::show_output(start, end, text.len() as u64, 100), disk::clip(&text, 100));
}
