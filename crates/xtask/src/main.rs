//! The project's chores: `cargo xtask libtorch | test | browser | spark | lint | bench | models | surveys`.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask COMMAND
  libtorch        fetch libtorch into .libtorch, unless LIBTORCH names your own
  test [ARG...]   run all tests, with and without libtorch
  browser         drive the pages in Chromium, which must be installed
  spark           run the Spark job on a local cluster; Java must be installed
  lint            run rustfmt, Clippy, rustdoc, ruff and mypy
  bench [ARG...]  compare with the peers; see `cargo xtask bench --help`
  models DATA     rebuild the ready models; see `cargo xtask models --help`
  surveys         rebuild the model for survey reports; see `cargo xtask surveys --help`";

/// The version that `tch` is built for.
const TORCH: &str = "torch==2.16.0";
/// What Linux's libtorch links to, even if it never uses a GPU.
const LINUX_RUNTIME: &[&str] = &["nvidia-cuda-runtime==13.2.86", "nvidia-cuda-cupti==13.2.86"];
const LINTERS: &[&str] = &["ruff==0.17.8", "mypy==2.5.0"];
const BROWSER_TOOLS: &[&str] = &["playwright==1.66.1", "pytest==9.2.0"];
const SPARK_TOOLS: &[&str] = &["pyspark==4.3.0", "py4j==0.10.9.9", "pytest==9.2.0", "psutil==7.2.2"];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("no workspace")?;
    env::set_current_dir(root)?;
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.split_first() {
        Some((command, _)) if command == "libtorch" => libtorch(root).map(drop),
        Some((command, rest)) if command == "test" => test(root, rest),
        Some((command, _)) if command == "browser" => {
            pytest(root, command, BROWSER_TOOLS, "crates/geo-view/tests/browser")
        }
        Some((command, _)) if command == "spark" => pytest(root, command, SPARK_TOOLS, "spark/tests"),
        Some((command, _)) if command == "lint" => lint(root),
        Some((command, rest)) if command == "bench" => bench(root, rest),
        Some((command, rest)) if command == "models" || command == "surveys" => {
            libtorch(root)?;
            let script = if command == "models" { "models/rebuild.py" } else { "models/surveys.py" };
            run(Command::new(PYTHON).arg(script).args(rest))
        }
        _ => bail!(USAGE),
    }
}

fn test(root: &Path, arguments: &[String]) -> Result<()> {
    run(cargo(root)?.args(["test", "--workspace", "--all-features"]).args(arguments))?;
    // The default build is the one that most users have.
    run(cargo(root)?.args(["test", "--package", "geo-cli"]).args(arguments))
}

/// Runs the Python tests in `folder` on the default build, in an environment that has `packages`.
fn pytest(root: &Path, environment: &str, packages: &[&str], folder: &str) -> Result<()> {
    run(cargo(root)?.args(["build", "--package", "geo-cli"]))?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), PathBuf::from);
    let mut pytest = Command::new(virtual_environment(environment, packages)?);
    pytest.env("GEOKG", target.join("debug/geokg").with_extension(env::consts::EXE_EXTENSION));
    run(pytest.args(["-B", "-m", "pytest", "--quiet", "-p", "no:cacheprovider", folder]))
}

fn lint(root: &Path) -> Result<()> {
    run(cargo(root)?.args(["fmt", "--all", "--check"]))?;
    for features in ["--no-default-features", "--all-features"] {
        run(cargo(root)?.args([
            "clippy",
            "--workspace",
            "--all-targets",
            features,
            "--",
            "--deny",
            "warnings",
        ]))?;
    }
    run(cargo(root)?
        .args(["doc", "--workspace", "--all-features", "--no-deps"])
        .env("RUSTDOCFLAGS", "--deny warnings"))?;
    let python = virtual_environment("linters", LINTERS)?;
    for check in [&["ruff", "check", "."][..], &["ruff", "format", "--check", "."], &["mypy"]] {
        run(Command::new(&python).arg("-m").args(check))?;
    }
    Ok(())
}

fn bench(root: &Path, arguments: &[String]) -> Result<()> {
    let python = virtual_environment("peers", &["--requirement", "benches/peers/requirements.txt"])?;
    libtorch(root)?;
    run(Command::new(python).arg("benches/compare.py").args(arguments))
}

/// Where libtorch is, after fetching it if that is the place that `.cargo/config.toml` names.
fn libtorch(root: &Path) -> Result<PathBuf> {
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
fn cargo(root: &Path) -> Result<Command> {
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
fn virtual_environment(name: &str, packages: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
    let folder = Path::new("target").join(name);
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        run(Command::new(PYTHON).args(["-m", "venv"]).arg(&folder))?;
    }
    run(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).args(packages))?;
    Ok(python)
}

fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    let status = command.status().with_context(|| format!("cannot start `{line}`; is it installed?"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
