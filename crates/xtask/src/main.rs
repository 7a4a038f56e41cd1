//! The project's chores: see `cargo xtask help`.

mod package;
mod tools;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::tools::{PYTHON, cargo, libtorch, run, target_folder, virtual_environment};

const USAGE: &str = "usage: cargo xtask COMMAND
  libtorch        fetch libtorch into .libtorch, unless LIBTORCH names your own
  test [ARG...]   run all tests, with and without libtorch
  browser         drive the pages in Chromium, which must be installed
  spark           run the Spark job on a local cluster; Java must be installed
  package         pack the crates, and use and install each from outside
  lint            run rustfmt, Clippy, rustdoc, ruff and mypy
  bench [ARG...]  compare with the peers; see `cargo xtask bench --help`
  models DATA     rebuild the ready models; see `cargo xtask models --help`
  surveys         rebuild the model for survey reports; see `cargo xtask surveys --help`";

const LINTERS: &[&str] = &["ruff==0.17.8", "mypy==2.5.0"];
const BROWSER_TOOLS: &[&str] = &["playwright==1.66.1", "pytest==9.2.0"];
const SPARK_TOOLS: &[&str] = &["pyspark==4.3.0", "py4j==0.10.9.9", "pytest==9.2.0", "psutil==7.2.2"];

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
        Some((command, _)) if command == "package" => package::check(root),
        Some((command, _)) if command == "help" => {
            println!("{USAGE}");
            Ok(())
        }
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
    // The manual's tests run the examples, and nothing else builds the fuzz targets.
    run(cargo(root)?.args(["build", "--workspace", "--all-features", "--bins", "--examples"]))?;
    run(cargo(root)?.args(["test", "--workspace", "--all-features"]).args(arguments))?;
    // The default build is the one that most users have.
    run(cargo(root)?.args(["test", "--package", "geo-cli"]).args(arguments))
}

/// Runs the Python tests in `folder` on the default build, in an environment that has `packages`.
fn pytest(root: &Path, environment: &str, packages: &[&str], folder: &str) -> Result<()> {
    run(cargo(root)?.args(["build", "--package", "geo-cli"]))?;
    let target = target_folder(root);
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
