//! What the program says of itself.

mod scratch;

use scratch::Scratch;

/// Checks the help of `command` and of all under it. Returns their number.
fn check(scratch: &Scratch, command: &[&str]) -> usize {
    let help = scratch.run(&[command, &["--help"]].concat());
    assert!(
        help.contains(&format!("\n  {} ", [&["geokg"], command].concat().join(" "))),
        "{command:?} has no example"
    );
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    1 + names.map(|name| check(scratch, &[command, &[name]].concat())).sum::<usize>()
}

#[test]
fn every_command_shows_an_example() {
    assert!(check(&Scratch::new(), &[]) > 30);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        assert!(Scratch::new().run(&["completions", shell]).contains("same-sentence"), "{shell}");
    }
}
