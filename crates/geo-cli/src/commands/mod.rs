mod build;
mod compare;
mod completions;
mod convert;
mod distill;
mod embed;
mod eval;
mod facts;
mod graph;
mod label;
mod ontology;
mod options;
mod pick;
mod run;
mod seeds;
mod tag;
mod train;
mod training;

#[derive(clap::Subcommand)]
pub enum Command {
    Build(build::Build),
    Convert(convert::Convert),
    Seeds(seeds::Seeds),
    Label(label::Label),
    Train(train::Train),
    Tag(tag::Tag),
    Pick(pick::Pick),
    Eval(eval::Eval),
    Compare(compare::Compare),
    Distill(distill::Distill),
    Facts(facts::Facts),
    #[command(subcommand)]
    Embed(embed::Embed),
    #[command(subcommand)]
    Ontology(ontology::OntologyCommand),
    #[command(subcommand)]
    Graph(graph::GraphCommand),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Seeds(command) => command.run(),
            Self::Label(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Tag(command) => command.run(),
            Self::Pick(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Distill(command) => command.run(),
            Self::Facts(command) => command.run(),
            Self::Ontology(command) => command.run(),
            Self::Graph(command) => command.run(),
            Self::Embed(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
