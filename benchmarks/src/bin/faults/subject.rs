//! The crates whose faults are sought. Each has a matrix under `benchmarks/subjects`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::Metadata;
use combi_benchmarks::cost;
use combi_scratch::{Scratch, checkout};

#[derive(Hash)]
pub(crate) struct Subject {
    pub(crate) name: &'static str,
    pub(crate) crates: &'static [Crate],
}

/// A release on crates.io.
#[derive(Hash)]
pub(crate) struct Crate {
    pub(crate) name: &'static str,
    version: &'static str,
    features: &'static [&'static str],
    /// Globs for the files that the matrix is about, which are the ones to mutate.
    pub(crate) files: &'static [&'static str],
}

pub(crate) const SUBJECTS: [Subject; 4] = [
    Subject {
        name: "textwrap",
        crates: &[Crate {
            name: "textwrap",
            version: "0.16.4",
            features: &["std", "smawk", "unicode-width"],
            files: &["*.rs"],
        }],
    },
    Subject {
        name: "comfy-table",
        crates: &[Crate {
            name: "comfy-table",
            version: "8.0.1",
            features: &[],
            files: &["src/utils/**"],
        }],
    },
    Subject {
        name: "csv",
        crates: &[
            Crate {
                name: "csv",
                version: "1.4.0",
                features: &[],
                files: &["reader.rs", "writer.rs", "*_record.rs"],
            },
            Crate {
                name: "csv-core",
                version: "0.1.13",
                features: &[],
                files: &["*.rs"],
            },
        ],
    },
    Subject {
        name: "similar",
        crates: &[Crate {
            name: "similar",
            version: "3.3.0",
            features: &["std", "inline"],
            files: &[
                "{compact,histogram,hunt,lcs,patience,replace}.rs",
                "{common,iter,udiff}.rs",
            ],
        }],
    },
];

impl Subject {
    /// The source of the matrix.
    pub(crate) fn source(&self) -> Result<String> {
        support_file(&format!("{}.rs", self.name))
    }

    /// A package in `folder` that depends on the crates, with the matrix in `src/subject.rs`.
    pub(crate) fn package(&self, folder: &Path, role: &str, tables: &str) -> Result<Scratch> {
        let line = |it: &Crate| {
            format!(
                "{} = {{ version = '={}', default-features = false, features = {:?} }}\n",
                it.name, it.version, it.features
            )
        };
        let dependencies: String = self.crates.iter().map(line).collect();
        let tables = format!("[profile.dev]\ndebug = 0\n[dependencies]\n{dependencies}{tables}");
        let package = Scratch::create(folder, &format!("{}-{role}", self.name), "2024", &tables);
        package.write("src/matrix.rs", &support_file("matrix.rs")?);
        package.write("src/subject.rs", &self.source()?);
        use_copies(self, &package)?;
        Ok(package)
    }
}

/// Makes `package` depend on fresh copies of the subject's crates, which can be mutated and mapped.
fn use_copies(subject: &Subject, package: &Scratch) -> Result<()> {
    // A mutant may leave code unused, which a crate may have made an error.
    package.write(
        ".cargo/config.toml",
        "build.rustflags = ['--cap-lints=allow']",
    );
    let (output, _) = cost::of_command(package.cargo().args(["metadata", "--format-version=1"]))?;
    let metadata: Metadata = serde_json::from_slice(&output.stdout)?;

    let mut manifest = package.read("Cargo.toml") + "[patch.crates-io]\n";
    for name in subject.crates.iter().map(|it| it.name) {
        let fetched = metadata.packages.iter().find(|it| it.name == name);
        let source = fetched.and_then(|it| it.manifest_path.parent());
        let copy = copy_of(package, name);
        let _ = fs::remove_dir_all(&copy);
        let mut cp = Command::new("cp");
        cost::of_command(cp.arg("-R").arg(source.context("not fetched")?).arg(&copy))?;
        // Otherwise cargo would take it for a stray member of any workspace above.
        let own_manifest = copy.join("Cargo.toml");
        let standalone = fs::read_to_string(&own_manifest)? + "\n[workspace]\n";
        fs::write(own_manifest, standalone)?;
        manifest += &format!("{name}.path = {copy:?}\n");
    }
    package.write("Cargo.toml", &manifest);
    Ok(())
}

pub(crate) fn copy_of(package: &Scratch, name: &str) -> PathBuf {
    package.root.with_file_name(format!("{name}-source"))
}

pub(crate) fn support_file(name: &str) -> Result<String> {
    let path = checkout().join("benchmarks/subjects").join(name);
    Ok(fs::read_to_string(path)?)
}
