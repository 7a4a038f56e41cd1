mod analogy;
mod answers;
mod convert;
mod eval;
mod load;
mod plot;
mod similar;
mod train;

pub use self::load::load as load_vectors;

/// Train, query, score and map word vectors
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  geokg embed train reports/ --domain minerals -o vectors.txt")]
pub enum Embed {
    Train(train::Train),
    Similar(similar::Similar),
    Analogy(analogy::Analogy),
    Eval(eval::Eval),
    Plot(plot::Plot),
    Convert(convert::Convert),
}

impl Embed {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Train(command) => command.run(),
            Self::Similar(command) => command.run(),
            Self::Analogy(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Plot(command) => command.run(),
            Self::Convert(command) => command.run(),
        }
    }
}
