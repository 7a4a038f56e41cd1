//! Cargo, Python and libtorch, ready to run.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The version that `tch` is built for.
const TORCH: &str = "torch==2.16.0";
/// What Linux's libtorch links to, even if it never uses a GPU.
const LINUX_RUNTIME: &[&str] = &["nvidia-cuda-runtime==13.2.86", "nvidia-cuda-cupti==13.2.86"];
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Where libtorch is, after fetching it if that is the place that `.cargo/config.toml` names.
pub fn libtorch(root: &Path) -> Result<PathBuf> {
    let own = root.join(".libtorch");
    let folder = env::var_os("LIBTORCH").map_or_else(|| own.join("torch"), PathBuf::from);
    if folder.starts_with(&own) && !folder.exists() {
        eprintln!("Fetching libtorch into {} (1.3 GB)", own.display());
        // A download that is cut short must not pass for a whole one.
        let draft = root.join("target/libtorch-download");
        let runtime = if cfg!(target_os = "linux") { LINUX_RUNTIME } else { &[] };
        let mut pip = Command::new(PYTHON);
        run(pip
            .args(["-m", "pip", "install", "--quiet", "--no-deps", "--upgrade", TORCH])
            .args(runtime)
            .arg("--target")
            .arg(&draft))?;
        std::fs::rename(draft, own)?;
    }
    Ok(folder)
}

/// Cargo, with libtorch on the loader's path for the programs that it runs.
pub fn cargo(root: &Path) -> Result<Command> {
    let variable = match env::consts::OS {
        "windows" => "PATH",
        "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let known = env::var_os(variable).map(|paths| env::split_paths(&paths).collect()).unwrap_or_default();
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.env(variable, env::join_paths([vec![libtorch(root)?.join("lib")], known].concat())?);
    Ok(command)
}

/// The Python of an environment under `target` that has `packages`.
pub fn virtual_environment(name: &str, packages: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
    let folder = Path::new("target").join(name);
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        run(Command::new(PYTHON).args(["-m", "venv"]).arg(&folder))?;
    }
    run(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).args(packages))?;
    Ok(python)
}

pub fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    let status = command.status().with_context(|| format!("cannot start `{line}`; is it installed?"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

pub fn target_folder(root: &Path) -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), |target| root.join(target))
}
