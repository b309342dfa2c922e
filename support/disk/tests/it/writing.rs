use std::fs;

use disk::write_atomic;

use crate::file_with;

#[test]
fn a_new_file_gets_its_new_folders_and_no_draft_is_left() {
    let (folder, _) = file_with("");
    let path = folder.path().join("new/deeper/a.txt");
    write_atomic(&path, b"one").unwrap();
    write_atomic(&path, b"two").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"two");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_refused_though_a_rename_would_replace_it() {
    let (_folder, path) = file_with("old");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(write_atomic(&path, b"new").unwrap_err().to_string(), "the file is read-only");
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn a_path_that_cannot_be_a_file_says_why() {
    let (folder, file) = file_with("old");
    let why = |path: &std::path::Path| write_atomic(path, b"new").unwrap_err().to_string();
    assert_eq!(why(folder.path()), "it is a folder, not a file");
    assert_eq!(why(&file.join("below")), "a part of the path is a file, not a folder");
    assert!(why(&folder.path().join("new/")).contains("ends in a slash"));
}

#[cfg(unix)]
mod on_unix {
    use std::io::Read;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::path::Path;

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o777
    }

    #[test]
    fn a_reader_who_is_halfway_still_sees_the_whole_old_file() {
        let (_folder, path) = file_with("old contents");
        let mut reader = fs::File::open(&path).unwrap();
        reader.read_exact(&mut [0; 4]).unwrap();
        write_atomic(&path, b"new").unwrap();
        assert_eq!(std::io::read_to_string(reader).unwrap(), "contents");
    }

    #[test]
    fn a_script_stays_executable_and_keeps_its_owner() {
        let (_folder, path) = file_with("old");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o751)).unwrap();
        // Only root may give a file away. For anyone else, the owner to keep is their own.
        _ = std::os::unix::fs::chown(&path, Some(1234), Some(1234));
        let owner = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        write_atomic(&path, b"new").unwrap();
        assert_eq!((mode(&path), owner()), (0o751, before));
    }

    #[test]
    fn a_link_stays_a_link_even_if_it_dangled() {
        let (folder, _) = file_with("");
        let link = folder.path().join("link");
        symlink("target", &link).unwrap();
        for contents in ["made", "replaced"] {
            write_atomic(&link, contents.as_bytes()).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), contents);
        }
    }

    #[test]
    fn a_hard_link_sees_the_new_contents() {
        let (folder, path) = file_with("old");
        let twin = folder.path().join("twin");
        fs::hard_link(&path, &twin).unwrap();
        for contents in ["much longer", "x", ""] {
            write_atomic(&path, contents.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&twin).unwrap(), contents);
        }
    }

    #[test]
    fn a_private_file_is_the_owners_alone_even_if_it_was_not_before() {
        let (folder, old) = file_with("old");
        let new = folder.path().join("home/tokens");
        disk::write_private(&old, b"secret").unwrap();
        disk::write_private(&new, b"secret").unwrap();
        assert_eq!([&old, &new, new.parent().unwrap()].map(mode), [0o600, 0o600, 0o700]);
    }
}

/// As `setfacl -m u:4242:rw,g::-` leaves it. The mode then reads 660, though the group has nothing.
#[cfg(target_os = "linux")]
#[test]
fn a_write_never_widens_access() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    let entries = [(1, 6, !0), (2, 6, 4242), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let list = [vec![2, 0, 0, 0], entries.map(entry).concat()].concat();
    let list_of = |path: &std::path::Path| {
        let mut value = [0; 100];
        getxattr(path, "system.posix_acl_access", &mut value).ok().map(|end| value[..end].to_vec())
    };

    let (folder, path) = file_with("old");
    let plain = folder.path().join("plain");
    std::fs::write(&plain, "old").unwrap();
    if setxattr(&path, "system.posix_acl_access", &list, XattrFlags::empty()).is_err() {
        return eprintln!("skipped: this file system has no access lists");
    }
    disk::write_atomic(&path, b"new").unwrap();
    assert_eq!(list_of(&path), Some(list.clone()));

    setxattr(folder.path(), "system.posix_acl_default", &list, XattrFlags::empty()).unwrap();
    disk::write_atomic(&plain, b"new").unwrap();
    assert_eq!(list_of(&plain), None);
}
