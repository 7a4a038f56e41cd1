//! Packs each crate, and uses the packages as a stranger would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tools::{run, target_folder};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROGRAM: &str = "geo-cli";
const LIBRARIES: [&str; 9] = [
    "geo-pipeline",
    "geo-view",
    "geo-kg",
    "geo-seq-models",
    "geo-embed",
    "geo-crf",
    "geo-corpus",
    "geo-simd",
    "geokg-core",
];
const NEEDED: [&str; 4] = ["README.md", "CREDITS.md", "LICENSE-MIT", "LICENSE-APACHE"];
/// The registry's limit.
const MOST_BYTES: u64 = 10_000_000;

pub fn check(root: &Path) -> Result<()> {
    let (outside, names) = (tempfile::tempdir()?, || LIBRARIES.into_iter().chain([PROGRAM]));
    let stranger =
        Stranger { folder: outside.path().to_owned(), target: target_folder(root).join("stranger") };
    let mut pack = Command::new(env!("CARGO"));
    run(pack
        .args(["package", "--quiet", "--no-verify", "--allow-dirty"])
        .args(names().flat_map(|name| ["--package", name])))?;
    for name in names() {
        stranger.unpack(&target_folder(root).join(format!("package/{name}-{VERSION}.crate")), name)?;
    }
    // The unpacked crates stand in for the registry's.
    let patches = LIBRARIES.map(|name| format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n")).concat();
    fs::create_dir(stranger.folder.join(".cargo"))?;
    fs::write(
        stranger.folder.join(".cargo/config.toml"),
        format!("[profile.dev]\ndebug = false\n[patch.crates-io]\n{patches}"),
    )?;

    stranger.install(root)?;
    LIBRARIES.into_iter().try_for_each(|name| stranger.depend_on(name, root))
}

/// A folder outside the checkout.
struct Stranger {
    folder: PathBuf,
    target: PathBuf,
}

impl Stranger {
    fn unpacked(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}-{VERSION}"))
    }

    /// With no libtorch, and a C++ compiler that fails.
    fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", &self.target)
            .env_remove("LIBTORCH")
            .env("CXX", "false");
        cargo
    }

    fn unpack(&self, package: &Path, name: &str) -> Result<()> {
        let bytes = fs::metadata(package)?.len();
        println!("{name}: {:.1} MB", bytes as f64 / 1e6);
        ensure!(bytes < MOST_BYTES, "{name} is too large for the registry");
        run(Command::new("tar").arg("-xzf").arg(package).current_dir(&self.folder))?;
        for file in NEEDED {
            // A checkout without links has only their paths in these files.
            let is_whole = fs::metadata(self.unpacked(name).join(file)).is_ok_and(|file| file.len() > 100);
            ensure!(is_whole, "{name} lacks its {file}");
        }
        Ok(())
    }

    /// Installs the program, and has it do the main job.
    fn install(&self, root: &Path) -> Result<()> {
        run(self
            .cargo()
            .args(["install", "--quiet", "--locked", "--debug", "--root", ".", "--path"])
            .arg(self.unpacked(PROGRAM)))?;
        let mut geokg = Command::new(self.folder.join("bin/geokg"));
        run(geokg
            .arg("build")
            .arg(root.join("samples/papers.jsonl"))
            .args(["-o", "out"])
            .current_dir(&self.folder))?;
        ensure!(
            fs::read_to_string(self.folder.join("out/names.csv"))?.contains("随机森林,METHOD"),
            "the graph lacks its methods"
        );
        Ok(())
    }

    /// Runs the example of a library's README in a new crate that has no other dependency.
    fn depend_on(&self, name: &str, root: &Path) -> Result<()> {
        let (user, readme) = (
            self.folder.join(format!("uses-{name}")),
            fs::read_to_string(self.unpacked(name).join("README.md"))?,
        );
        let example =
            readme.split("```").find_map(|block| block.strip_prefix("rust")).context("no example")?;
        fs::create_dir_all(user.join("src"))?;
        fs::write(user.join("src/main.rs"), example)?;
        fs::write(
            user.join("Cargo.toml"),
            format!(
                "[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n[dependencies]\n{name} = \"{VERSION}\"\n"
            ),
        )?;
        // So that another project's new release cannot fail this check.
        fs::copy(root.join("Cargo.lock"), user.join("Cargo.lock"))?;
        run(self.cargo().current_dir(&user).args(["run", "--quiet"]))?;
        println!("{name} works alone");
        Ok(())
    }
}
