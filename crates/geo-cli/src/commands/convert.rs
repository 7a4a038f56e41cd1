use anyhow::Result;

use crate::input::{Inputs, keep_apart};
use crate::output::DocumentOutput;

/// Write documents in another format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg convert train.conll --to jsonl -o train.jsonl")]
pub struct Convert {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: DocumentOutput,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        keep_apart(&files.paths, self.output.output.as_deref())?;
        self.output.write(files.stream(), None)
    }
}
