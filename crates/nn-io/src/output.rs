//! Output files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use nn_table::printable;
use tempfile::NamedTempFile;

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum OutputError {
    #[error("cannot write {}: it is a folder; give a file name", shown(path))]
    IsFolder { path: PathBuf },
    #[error("cannot write {}: the folder {} does not exist", shown(path), shown(folder))]
    NoFolder { path: PathBuf, folder: PathBuf },
    #[error("cannot write {}: it is the same file as the input {}", shown(path), shown(input))]
    IsInput { path: PathBuf, input: PathBuf },
    #[error("cannot write {}: {error}", shown(path))]
    Io { path: PathBuf, error: io::Error },
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// A buffered file that takes its place only at [`commit`](Self::commit).
///
/// Until then a file that is already there stays as it is, and dropping the value leaves nothing
/// behind. Devices and pipes are written directly.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("result.txt");
/// let mut file = nn_io::OutputFile::create(&path)?;
/// file.write_all(b"done")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"done");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Sink>,
}

#[derive(Debug)]
enum Sink {
    Stream(File),
    /// The draft is made at the first write, so that a run killed before then leaves no litter.
    Replace {
        target: PathBuf,
        draft: Option<NamedTempFile>,
    },
}

impl OutputFile {
    /// Checks that `path` can be written. Call it before the work whose result goes there.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, OutputError> {
        let path = path.as_ref().to_owned();
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(OutputError::IsFolder { path });
        }
        let target = follow_links(&path);
        let folder = folder_of(&target).to_owned();
        match Sink::open(target) {
            Ok(sink) => Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, sink) }),
            Err(error) if error.kind() == ErrorKind::NotFound && !folder.exists() => {
                Err(OutputError::NoFolder { path, folder })
            }
            Err(error) => Err(OutputError::Io { path, error }),
        }
    }

    /// Refuses an output that is one of the `inputs`, under any name or link. An input `-` is
    /// standard input.
    #[cfg(feature = "table")]
    pub fn refuse_inputs(
        path: impl AsRef<Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), OutputError> {
        use same_file::Handle;
        // Opening a pipe would block, and only ordinary files can be lost.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let path = path.as_ref();
        let Some(output) = handle(path) else { return Ok(()) };
        for input in inputs {
            let input = input.as_ref();
            let opened = if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) };
            if opened.as_ref() == Some(&output) {
                return Err(OutputError::IsInput { path: path.into(), input: input.into() });
            }
        }
        Ok(())
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes everything to the disk and puts the file in its place, in one step.
    pub fn commit(self) -> Result<(), OutputError> {
        let sink = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        sink.and_then(Sink::commit).map_err(|error| OutputError::Io { path: self.path, error })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Sink {
    fn open(target: PathBuf) -> io::Result<Self> {
        match fs::metadata(&target) {
            Ok(found) => {
                // Opening also refuses a read-only file, which a rename would replace.
                let file = OpenOptions::new().append(true).open(&target)?;
                if !found.is_file() || is_descriptor(&target) {
                    return Ok(Self::Stream(file));
                }
            }
            Err(error) if error.kind() == ErrorKind::NotFound && target.file_name().is_some() => {}
            Err(error) => return Err(error),
        }
        draft_for(&target)?;
        Ok(Self::Replace { target, draft: None })
    }

    fn commit(self) -> io::Result<()> {
        let Self::Replace { target, draft } = self else { return Ok(()) };
        let draft = draft.map_or_else(|| draft_for(&target), Ok)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        // Not every system can sync a folder, and the file is in place either way.
        let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(file) => file.write(bytes),
            Self::Replace { draft: Some(draft), .. } => draft.as_file_mut().write(bytes),
            Self::Replace { target, draft } => {
                draft.insert(draft_for(target)?).as_file_mut().write(bytes)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An empty file beside `target`, with its permissions or those of any new file.
fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".nn-")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` names a file that is already open, as `/dev/stdout` does once it is followed.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}

/// Where `path` leads. Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}
