//! Ctrl-C during training.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::progress::note;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub static STOP: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C sets [`STOP`], and only a second one ends the program.
pub fn catch() {
    let caught = ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
        note(format_args!("\nStopping after this step. Press Ctrl-C again to quit without saving."));
    });
    if let Err(error) = caught {
        note(format_args!("warning: Ctrl-C will not save the model: {error}"));
    }
}

pub fn has_happened() -> bool {
    STOP.load(Ordering::Relaxed)
}

pub fn exit_code() -> ExitCode {
    if has_happened() { INTERRUPTED.into() } else { ExitCode::SUCCESS }
}
