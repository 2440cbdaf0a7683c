//! The log: `aprd.log` in `APRD_HOME`, written by whoever holds the store.

use std::fs::{self, File};
use std::io::{self, Write};
use std::panic;
use std::path::PathBuf;
use std::sync::Mutex;

use aprd_host::{Folders, Redactor};
use tracing_subscriber::EnvFilter;

const LIMIT_BYTES: u64 = 2 << 20;
const DEFAULT_FILTER: &str = "error,aprd=info";

pub fn to_file(folders: &Folders) {
    let filter = EnvFilter::try_from_env("APRD_LOG").unwrap_or_else(|_| EnvFilter::new(DEFAULT_FILTER));
    let file = Mutex::new(BoundedFile { path: folders.home.join("aprd.log"), limit: LIMIT_BYTES });
    let subscriber =
        tracing_subscriber::fmt().with_env_filter(filter).with_ansi(false).log_internal_errors(false);
    if subscriber.with_writer(file).try_init().is_ok() {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            tracing::error!("{panic}");
            usual(panic);
        }));
    }
}

/// Once full, it becomes `aprd.log.1`, in place of the one before.
struct BoundedFile {
    path: PathBuf,
    limit: u64,
}

impl Write for BoundedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() + bytes.len() as u64 > self.limit) {
            fs::rename(&self.path, self.path.with_added_extension("1"))?;
        }
        let mut entry = String::from_utf8_lossy(bytes).into_owned();
        Redactor::with_all(&mut entry);
        File::options().create(true).append(true).open(&self.path)?.write_all(entry.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_keeps_its_newest_lines_in_two_files_of_bounded_size() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = BoundedFile { path: folder.path().join("aprd.log"), limit: 6 };
        for number in 10..20 {
            log.write_all(format!("{number}\n").as_bytes()).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("aprd.log.1"), read("aprd.log")], ["16\n17\n", "18\n19\n"]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
