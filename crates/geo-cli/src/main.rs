//! The `geokg` command: it parses arguments, calls a library and prints.

mod commands;
mod input;
mod interrupt;
mod output;
mod progress;
mod sparql;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Turns geoscience text, Chinese and English, into knowledge graphs.
#[derive(Parser)]
#[command(name = "geokg", version, after_help = "Example:\n  geokg build export.txt -o out")]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn run(Arguments { command, threads }: Arguments) -> anyhow::Result<()> {
    // The main thread works too, which spares each small parallel step a hand-over.
    let threads = threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    command.run()
}

fn main() -> ExitCode {
    geo_simd::keep_freed_memory();
    // Windows shells leave wildcards to the program.
    let (result, summary) = (run(Arguments::parse_from(wild::args_os())), input::LOG.summary());
    let Err(error) = result else {
        if summary.read > 0 {
            progress::note(format_args!("{summary}"));
        }
        return if summary.failures.is_empty() { interrupt::exit_code() } else { ExitCode::FAILURE };
    };
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    for error in summary.failures.iter().chain([&error.to_string()]) {
        progress::note(format_args!("error: {error}"));
    }
    ExitCode::FAILURE
}
