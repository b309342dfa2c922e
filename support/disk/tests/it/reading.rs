use disk::{Encoding, read_text};

use crate::{file_with, notice, utf16};

fn refusal(bytes: &[u8]) -> String {
    let (_folder, path) = file_with(bytes);
    read_text(&path, 100).unwrap_err().to_string()
}

#[test]
fn every_encoding_reads_as_the_same_text_and_writes_back_the_same_bytes() {
    let text = "café “5 €”\r\n";
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        b"caf\xE9 \x935 \x80\x94\r\n".to_vec(),
    ] {
        let (_folder, path) = file_with(&bytes);
        let read = read_text(&path, 100).unwrap();
        assert_eq!(read.text, text);
        assert_eq!(read.encoding.encode(&read.text).unwrap(), bytes);
    }
}

#[test]
fn a_file_in_a_code_page_is_read_rightly_whole_and_in_pages() {
    use encoding_rs::*;
    for (codec, text) in [
        (WINDOWS_1251, "Привет, мир!\nда\n"),
        (WINDOWS_1251, "Привіт, світе\nВін тут\n"),
        (KOI8_R, "Привет, мир\nда\n"),
        (WINDOWS_1250, "Zażółć gęślą jaźń\nŁódź\n"),
        (WINDOWS_1253, "Καλημέρα κόσμε\nναι\n"),
        (SHIFT_JIS, "こんにちは世界\n日本語\n"),
        (GBK, "你好，世界\n中文\n"),
        (EUC_KR, "안녕하세요\n네\n"),
        (WINDOWS_1252, "Größe: 5 €\nSão Paulo, à côté\n"),
    ] {
        let bytes = codec.encode(text).0;
        let (_folder, path) = file_with(&bytes);
        let read = read_text(&path, 100).unwrap();
        assert_eq!(read.text, text);
        assert_eq!(read.encoding.encode(text).unwrap(), *bytes);
        let second = disk::read_page(&path, None, 2, 1, 100).unwrap().text;
        let notice = notice(read.encoding.guessed().unwrap());
        assert_eq!(second, notice + text.split_once('\n').unwrap().1);
    }
}

#[test]
fn a_code_page_is_found_however_late_it_shows() {
    let text = format!("{}Привет, мир!\n", "x\n".repeat(100_000));
    let (_folder, path) = file_with(encoding_rs::WINDOWS_1251.encode(&text).0);
    assert!(read_text(&path, 1 << 20).unwrap().text == text);
    assert_eq!(
        disk::read_page(&path, None, 100_001, 1, 100).unwrap().text,
        notice("windows-1251") + "Привет, мир!\n"
    );
}

#[test]
fn what_would_be_garbled_is_refused() {
    assert!(refusal(b"\xC3\xA9t\xC3\xA9 \xC3").ends_with("the byte at offset 6 is not UTF-8"));
}

#[test]
fn a_character_that_the_encoding_lacks_is_refused_and_not_replaced() {
    let error = Encoding::named("windows-1252").unwrap().encode("a 🦀").unwrap_err().to_string();
    assert!(error.contains("has no '🦀'"), "{error}");
}

#[test]
fn what_is_not_text_is_refused_with_the_reason() {
    assert_eq!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "it is a binary file, not text");
    assert_eq!(refusal(&[1, 0, 2, 0, 3, 0, 4, 0]), "it is a binary file, not text");
    assert_eq!(refusal(b"\xFF\xFE\0\0a\0\0\0"), "it is UTF-32 text; save it as UTF-8");
    assert_eq!(refusal(b"\xFF\xFEa\0b"), "it is UTF-16 text that ends in half a character");
    assert_eq!(refusal(&[b'a'; 101]), "it has 101 bytes, over the limit of 100");
}

#[test]
fn an_error_gives_the_cause_and_leaves_the_path_to_the_caller() {
    let (folder, _) = file_with("");
    let missing = read_text(&folder.path().join("nothing"), 100).unwrap_err();
    assert_eq!(format!("{missing:#}"), "no such file");
    assert!(disk::is_missing(&missing));

    let not_a_file = read_text(folder.path(), 100).unwrap_err();
    assert_eq!(not_a_file.to_string(), "it is a folder, not a file");
    assert!(!disk::is_missing(&not_a_file));
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_before_opening_it_can_block() {
    let (folder, _) = file_with("");
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let errors = [
        read_text(&pipe, 100).unwrap_err(),
        disk::read_page(&pipe, None, 1, 1, 100).unwrap_err(),
        disk::write_atomic(&pipe, b"x").unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.to_string(), "it is a pipe, socket or device, not a regular file");
    }
}
