//! Progress and warnings, on standard error. Bars show only on a terminal.

use std::io::Write;
use std::time::{Duration, Instant};

use geo_core::Progress;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line. `eprintln!` would panic if standard error were closed.
pub fn note(message: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn styled(bar: ProgressBar, prefix: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    bar.with_style(style).with_prefix(prefix).with_finish(ProgressFinish::AndClear)
}

/// Counts documents whose number is not known.
pub fn counter(doing: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), doing, "{prefix} {human_pos} documents")
}

/// Shows that something of unknown length is going on, such as a download.
pub fn waiting(doing: &'static str) -> ProgressBar {
    let bar = styled(ProgressBar::no_length(), doing, "{prefix} {elapsed}");
    bar.enable_steady_tick(Duration::from_secs(1));
    bar
}

/// A bar for the steps of a job, which come one after the other.
pub struct Steps {
    bar: ProgressBar,
    last_line: Instant,
    dev_f1: Option<f64>,
}

impl Steps {
    pub fn new() -> Self {
        let template = "{prefix} [{bar:30}] {percent}%, {eta} left  {msg}";
        Self { bar: styled(ProgressBar::new(1), "", template), last_line: Instant::now(), dev_f1: None }
    }

    pub fn show(&mut self, doing: &str, share: f64, message: String) {
        self.update(doing, share, message, false);
    }

    /// A log gets a line instead of the bar, now and then or when there is `news`.
    fn update(&mut self, doing: &str, share: f64, message: String, news: bool) {
        if self.bar.prefix() != doing {
            self.bar.reset();
            self.bar.set_prefix(doing.to_owned());
            self.bar.set_length(10_000);
        }
        self.bar.set_position((share * 1e4) as u64);
        if self.bar.is_hidden() && (news || self.last_line.elapsed() > Duration::from_secs(10)) {
            self.last_line = Instant::now();
            note(format_args!(
                "{doing}: {:.0}%, {} left  {message}",
                100.0 * share,
                HumanDuration(self.bar.eta())
            ));
        }
        self.bar.set_message(message);
    }

    pub fn training(&mut self, progress: Progress) {
        self.epoch("Training", progress, progress.dev_f1.is_some());
    }

    pub fn epoch(&mut self, doing: &str, Progress { epoch, epochs, loss, dev_f1 }: Progress, news: bool) {
        self.dev_f1 = dev_f1.or(self.dev_f1.filter(|_| self.bar.prefix() == doing));
        let dev = self.dev_f1.map(|f1| format!(", dev F1 {f1:.2}")).unwrap_or_default();
        let message = format!("epoch {} of {epochs}, loss {loss:.4}{dev}", epoch.ceil());
        self.update(doing, f64::from(epoch) / epochs as f64, message, news);
    }
}
