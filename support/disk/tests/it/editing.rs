use std::fs;

use disk::{Lock, edit_text};

use crate::file_with;

#[test]
fn edits_made_at_the_same_time_are_each_kept_or_refused() {
    let (folder, path) = file_with("");
    let edit = |mark: char| edit_text(&path, 999, None, |text| Ok(format!("{text}{mark}"))).is_ok();
    let many = |mark| (mark, (0..25).filter(|_| edit(mark)).count());
    let kept = std::thread::scope(|scope| {
        ['a', 'b', 'c', 'd']
            .map(|mark| scope.spawn(move || many(mark)))
            .map(|it| it.join().unwrap())
    });
    let text = fs::read_to_string(&path).unwrap();
    for (mark, count) in kept {
        assert!(count > 0);
        assert_eq!(text.matches(mark).count(), count);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no lock or draft is left");
}

#[test]
fn what_an_editor_saves_meanwhile_is_not_overwritten() {
    for has_twin in [false, true] {
        let (folder, path) = file_with("old");
        if has_twin {
            fs::hard_link(&path, folder.path().join("twin")).unwrap();
        }
        let change = |_: &str| {
            fs::write(&path, "new")?;
            Ok("ours".into())
        };
        let error = edit_text(&path, 99, None, change).unwrap_err().to_string();
        assert!(error.starts_with("another program has just changed it"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}

#[test]
fn an_edit_keeps_the_code_page_or_changes_nothing() {
    let saved = |text| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let (_folder, path) = file_with(saved("Привет, мир!"));
    edit_text(&path, 99, Some("cp1251"), |text| Ok(text.replace("мир", "друг"))).unwrap();
    assert_eq!(fs::read(&path).unwrap(), saved("Привет, друг!"));

    // Shift_JIS has `≒` twice, and this is the one that is never written.
    let bytes = [&*encoding_rs::SHIFT_JIS.encode("こんにちは、世界です").0, b"\x87\x90 1"].concat();
    let (_folder, path) = file_with(&bytes);
    let error =
        edit_text(&path, 99, None, |text| Ok(text.replace('1', "2"))).unwrap_err().to_string();
    assert!(error.contains("would change other bytes too"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_lock_has_one_holder_at_a_time() {
    let (folder, _) = file_with("");
    let path = folder.path().join("a.lock");
    let held = Lock::take(&path).unwrap();
    assert!(Lock::try_take(&path).unwrap().is_none());
    drop(held);
    Lock::take(&path).unwrap();
}

#[test]
fn no_guess_can_damage_a_file() {
    use encoding_rs::*;
    for (codec, words) in [
        (GBK, "参数 配置 返回 错误 用户 测试 文件 名称 時間"),
        (BIG5, "功能 參數 許可"),
        (SHIFT_JIS, "表 設定 ソース"),
        (EUC_KR, "설정 값"),
        (WINDOWS_1251, "Иван да"),
        (WINDOWS_1252, "£5 café"),
    ] {
        for word in words.split(' ') {
            let saved = |rest| codec.encode(&format!("// {word}\n{rest}\n")).0.into_owned();
            let (_folder, path) = file_with(saved("x=1".into()));
            let edit = |named, old: &str, new: &str| {
                edit_text(&path, 99, named, |text| Ok(text.replace(old, new)))
            };
            let error = edit(None, "x=1", &format!("x={word}{word}")).unwrap_err().to_string();
            assert!(error.contains("is only a guess"), "{word}: {error}");
            // The second half of `表` and of `功` is the byte of a backslash.
            let _ = edit(None, "\\", "/");
            edit(None, "x=1", "x=2").unwrap();
            assert_eq!(fs::read(&path).unwrap(), saved("x=2".into()), "{word}");

            edit(Some(codec.name()), "x=2", &format!("x={word}{word}")).unwrap();
            assert_eq!(fs::read(&path).unwrap(), saved(format!("x={word}{word}")), "{word}");
        }
    }
}
