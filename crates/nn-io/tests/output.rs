//! Nothing is lost by what is written.

use std::fs;
use std::io::Write;
use std::path::Path;

use nn_io::OutputFile;

#[track_caller]
fn assert_has(message: impl ToString, part: &str) {
    assert!(message.to_string().contains(part), "{:?} lacks {part:?}", message.to_string());
}

fn written(path: &Path, text: &str) -> OutputFile {
    let mut file = OutputFile::create(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.flush().unwrap();
    file
}

#[test]
fn an_unfinished_file_leaves_the_old_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let count = || fs::read_dir(folder.path()).unwrap().count();
    let unused = OutputFile::create(&path).unwrap();
    assert_eq!(count(), 0);
    drop(unused);

    written(&path, "old").commit().unwrap();
    drop(written(&path, "new"));
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), count()), ("old", 1));
    OutputFile::create(&path).unwrap().commit().unwrap();
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), count()), ("", 1));
}

#[test]
fn an_impossible_place_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    assert_has(OutputFile::create(folder.path()).unwrap_err(), "it is a folder");
    assert_has(OutputFile::create(folder.path().join("no/out")).unwrap_err(), "does not exist");
    assert!(OutputFile::create("").is_err());
    assert!(OutputFile::create(folder.path().join("x".repeat(300))).is_err());
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_are_respected() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [real, link, hard, plain] =
        ["real", "link", "hard", "plain"].map(|n| folder.path().join(n));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    written(&link, "one").commit().unwrap();
    fs::write(&plain, "first ").unwrap();
    assert_eq!(mode(&real), mode(&plain));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    written(&link, "two").commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read_to_string(&real).unwrap().as_str(), mode(&real)), ("two", 0o640));

    fs::hard_link(&real, &hard).unwrap();
    for output in [&real, &link, &hard] {
        assert_has(OutputFile::refuse_inputs(output, [&plain, &real]).unwrap_err(), "same file");
    }
    OutputFile::refuse_inputs(&plain, [&real]).unwrap();

    written(Path::new("/dev/null"), "gone").commit().unwrap();
    let redirected = fs::File::options().append(true).open(&plain).unwrap();
    written(Path::new(&format!("/dev/fd/{}", redirected.as_raw_fd())), "second").commit().unwrap();
    assert_eq!(fs::read_to_string(&plain).unwrap(), "first second");
}
