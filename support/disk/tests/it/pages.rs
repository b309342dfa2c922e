use disk::{Page, read_page};

use crate::{file_with, utf16};

fn page(text: &str, next_line: Option<usize>) -> Page {
    Page { text: text.into(), next_line }
}

#[test]
fn a_page_shows_crlf_as_lf_and_says_where_the_next_one_starts() {
    let (_folder, path) = file_with("\u{feff}a\r\nb\r\nc");
    assert_eq!(read_page(&path, None, 1, 2, 100).unwrap(), page("a\nb\n", Some(3)));
    assert_eq!(read_page(&path, None, 3, 2, 100).unwrap(), page("c", None));
    assert_eq!(read_page(&path, None, 1, 3, 100).unwrap(), page("a\nb\nc", None));
    assert_eq!(read_page(&path, None, 1, 9, 3).unwrap(), page("a\n", Some(2)));
}

#[test]
fn a_line_past_the_end_is_an_error_but_an_empty_file_is_not() {
    let (_folder, path) = file_with("a\nb\n");
    for line in [3, usize::MAX] {
        let error = read_page(&path, None, line, usize::MAX, usize::MAX).unwrap_err().to_string();
        assert_eq!(error, format!("line {line} is past the end: the file has 2 lines"));
    }
    let (_folder, empty) = file_with("");
    assert_eq!(read_page(&empty, None, 1, 9, 9).unwrap(), page("", None));
}

#[test]
fn a_huge_line_is_cut_between_characters_and_paging_moves_on() {
    let (_folder, path) = file_with(format!("{}\nnext\n", "世".repeat(100_000)));
    for limit in 52..=54 {
        let cut = read_page(&path, None, 1, 9, limit).unwrap();
        assert!(cut.text.starts_with("世世") && cut.text.len() <= limit, "{}", cut.text);
        assert!(
            cut.text.ends_with(&format!("世[... line 1 is cut; the limit is {limit} bytes]\n"))
        );
        assert_eq!(cut.next_line, Some(2));
    }
    assert_eq!(read_page(&path, None, 2, 9, 52).unwrap(), page("next\n", None));
}

#[test]
fn the_pages_of_a_utf16_file_add_up_to_its_text() {
    // `Ċ` holds the byte of a newline, and the odd length puts a crab across a block's edge.
    let text = "Ċ🦀🦀 \n".repeat(5000);
    let (_folder, path) = file_with(utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    let (mut joined, mut next) = (String::new(), Some(1));
    while let Some(line) = next {
        let page = read_page(&path, None, line, 2000, 20_000).unwrap();
        joined += &page.text;
        next = page.next_line;
    }
    assert!(joined == text);
}

#[test]
fn one_stray_byte_in_a_log_does_not_garble_the_other_lines_once_it_is_named_utf8() {
    let (_folder, path) = file_with(b"caf\xC3\xA9\ncaf\xE9");
    assert_eq!(read_page(&path, Some("utf-8"), 1, 9, 100).unwrap().text, "café\ncaf\u{fffd}");
}

#[test]
fn the_pages_add_up_wherever_the_limit_falls() {
    let text = "\r\n\r\n\r\nab\r\n世界é\n\n".repeat(9) + "end";
    let (_folder, path) = file_with(&text);
    for (max_lines, max_bytes) in [1, 2, 99].into_iter().flat_map(|n| (9..40).map(move |b| (n, b)))
    {
        let (mut joined, mut next) = (String::new(), Some(1));
        while let Some(line) = next {
            let page = read_page(&path, None, line, max_lines, max_bytes).unwrap();
            assert!(page.text.len() <= max_bytes && page.text.lines().count() <= max_lines);
            joined += &page.text;
            next = page.next_line;
        }
        assert_eq!(joined, text.replace("\r\n", "\n"));
    }
}
