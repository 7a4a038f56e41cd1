use anyhow::Result;
use clap::CommandFactory;

use crate::Arguments;
use crate::output::write_to;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg completions bash > geokg.bash\n  geokg completions powershell | Out-String | Invoke-Expression"
)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Writing straight out would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "geokg", &mut script);
        write_to(None, |out| Ok(out.write_all(&script)?))
    }
}
