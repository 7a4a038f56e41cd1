//! Runs the commands of the manual, each page from its top in an empty folder.
//!
//! A block with a `title` is a file that the reader is to write. Rust blocks are doc tests.
#![cfg(all(unix, feature = "torch"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each fenced block's opening line and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn script(page: &str) -> String {
    let step = |(opening, text): (&str, &str)| match opening.split_once(" title=") {
        Some((_, file)) => format!("mkdir -p \"$(dirname {file})\"\ncat > {file} <<'END'\n{text}END\n"),
        None if opening == "sh" => text.to_owned(),
        None => String::new(),
    };
    blocks(page).map(step).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = ["README.md", "README.zh.md", "crates/geo-cli/README.md"]
        .map(|name| Path::new(ROOT).join(name))
        .into_iter()
        .chain(manual);
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_command_succeeds() {
    let test = std::env::current_exe().unwrap();
    let programs =
        test.ancestors().find(|folder| folder.join("geokg").is_file()).expect("run `cargo xtask test`");
    let failure = |(path, page): (PathBuf, String)| {
        let (folder, script) =
            (tempfile::tempdir().unwrap(), include_str!("manual.sh").to_owned() + &script(&page));
        let mut shell = Command::new("bash");
        let output = shell
            .args(["-c", &script])
            .current_dir(&folder)
            .env("ROOT", ROOT)
            .env("PROGRAMS", programs)
            .output()
            .unwrap();
        (!output.status.success())
            .then(|| format!("{}\n{}", path.display(), String::from_utf8_lossy(&output.stderr)))
    };
    let failures: Vec<_> = pages().into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_code_escapes_the_tests() {
    for (path, page) in pages() {
        for (opening, _) in blocks(&page) {
            let is_run = opening == "sh"
                || opening.contains(" title=")
                || opening == "rust" && path.ends_with("libraries.md");
            assert!(is_run || ["text", "json"].contains(&opening), "{}: {opening}", path.display());
        }
    }
}

#[test]
fn the_chinese_readme_has_the_same_commands() {
    let pages = pages();
    assert_eq!(script(&pages[0].1), script(&pages[1].1));
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |line: &str| {
        line.trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_table_of_papers_names_real_code_and_tests() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/papers.md")).unwrap();
    for name in page.split('`').skip(1).step_by(2).filter(|name| name.starts_with("geo-")) {
        let (file, test) =
            name.split_once("::").map_or((name, String::new()), |(file, test)| (file, format!("fn {test}(")));
        assert!(
            fs::read_to_string(Path::new(ROOT).join("crates").join(file))
                .is_ok_and(|code| code.contains(&test)),
            "{name}"
        );
    }
}
