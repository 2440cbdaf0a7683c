//! What the setting `allow` can open to patched code.

use std::path::{Path, PathBuf};

use crate::UserError;

const THIS_MACHINE: &str = "localhost";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// A file, or a folder with all below it.
    Write(PathBuf),
    Connect {
        host: String,
        port: Option<u16>,
    },
    /// A Unix socket, or a folder of them.
    Socket(PathBuf),
    Run(String),
    /// The package or class that may load native code.
    Load(String),
}

impl Access {
    /// From the settings `allow` and `host_network`.
    pub fn all(allow: &[String], host_network: bool) -> Result<Vec<Self>, UserError> {
        let mut all = allow.iter().map(|entry| Self::parse(entry)).collect::<Result<Vec<_>, _>>()?;
        if host_network {
            all.extend([Self::Connect { host: THIS_MACHINE.into(), port: None }, Self::Socket("/".into())]);
        }
        Ok(all)
    }

    fn parse(entry: &str) -> Result<Self, UserError> {
        let (verb, target) = entry.trim().split_once(' ').unwrap_or_default();
        let target = target.trim();
        let access = match verb {
            _ if target.contains(char::is_control) => None,
            "write" => absolute(target).map(Self::Write),
            "connect" => absolute(target).map(Self::Socket).or_else(|| service(target)),
            "run" => Some(Self::Run(target.to_owned())),
            "load" => Some(Self::Load(target.to_owned())),
            _ => None,
        };
        access.ok_or_else(|| {
            UserError::usage(
                format!("`allow` cannot take {entry:?}."),
                "Write \"connect HOST:PORT\", \"write /FOLDER\", \"run PROGRAM\" or \"load PACKAGE\".",
            )
        })
    }

    /// A line for `Policy.java`.
    pub(super) fn rule(&self) -> String {
        match self {
            Self::Write(path) => format!("write\t{}", path.display()),
            Self::Connect { host, port } => format!("connect\t{host}\t{}", port.unwrap_or(0)),
            Self::Socket(path) => format!("socket\t{}", path.display()),
            Self::Run(program) => format!("run\t{program}"),
            Self::Load(package) => format!("load\t{package}"),
        }
    }
}

fn absolute(path: &str) -> Option<PathBuf> {
    match path.strip_prefix("~/") {
        Some(rest) => Some(dirs::home_dir()?.join(rest)),
        None => Path::new(path).is_absolute().then(|| path.into()),
    }
}

fn service(text: &str) -> Option<Access> {
    let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((host, port)) => (host, Some(port.parse().ok().filter(|port| *port > 0)?)),
        None => (text, None),
    };
    let is_plain = |c: char| c.is_alphanumeric() || "-._".contains(c);
    let is_host =
        host.starts_with('[') && host.ends_with(']') || !host.is_empty() && host.chars().all(is_plain);
    // A server that is called by one of these is often reached by another.
    let is_local = ["127.0.0.1", "[::1]", THIS_MACHINE].contains(&host.to_lowercase().as_str());
    is_host.then(|| Access::Connect { host: if is_local { THIS_MACHINE } else { host }.to_owned(), port })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_entry_becomes_its_rule() {
        for (entry, rule) in [
            ("connect localhost:5432", "connect\tlocalhost\t5432"),
            (" connect  127.0.0.1 ", "connect\tlocalhost\t0"),
            ("connect [2001:db8::1]:80", "connect\t[2001:db8::1]\t80"),
            ("connect /run/docker.sock", "socket\t/run/docker.sock"),
            ("write /srv/my data", "write\t/srv/my data"),
            ("run git", "run\tgit"),
            ("load org.sqlite", "load\torg.sqlite"),
        ] {
            assert_eq!(Access::parse(entry).unwrap().rule(), rule);
        }
        for wrong in ["", "run", "write data", "connect http://db", "connect db:0", "connect db:x", "read /x"]
        {
            assert!(Access::parse(wrong).unwrap_err().cause.contains("`allow`"), "{wrong}");
        }
    }

    #[test]
    fn no_entry_becomes_more_than_one_rule() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces = ["write", "connect", "run", " ", "/", "\n", "\t", ":", "8", "a", "~/", "[", "]"];
        let mut accepted = 0;
        for _ in 0..20_000 {
            let entry: String = (0..random.usize(1..7)).map(|_| random.choice(pieces).unwrap()).collect();
            if let Ok(access) = Access::parse(&entry) {
                let fields = if matches!(access, Access::Connect { .. }) { 3 } else { 2 };
                let rule = access.rule();
                assert!(!rule.contains('\n') && rule.split('\t').filter(|f| !f.is_empty()).count() == fields);
                accepted += 1;
            }
        }
        assert!(accepted > 20, "{accepted}");
    }
}
