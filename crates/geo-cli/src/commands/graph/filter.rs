use anyhow::{Result, anyhow, bail};
use geo_core::{fold, singular};
use geo_kg::{Filter, Graph, Kind};

#[derive(clap::Args)]
#[command(next_help_heading = "Only the papers")]
pub struct FilterOptions {
    /// Of this year or later
    #[arg(long, value_name = "YEAR")]
    since: Option<i32>,
    /// Of this year or earlier
    #[arg(long, value_name = "YEAR")]
    until: Option<i32>,
    /// Of this year
    #[arg(long, conflicts_with_all = ["since", "until"])]
    year: Option<i32>,
    /// On this place, or one inside it
    #[arg(long, value_name = "NAME")]
    place: Vec<String>,
    /// With this entity, class, author, journal or keyword, in any language; TYPE:NAME if it could be several
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// In which one sentence names them all
    #[arg(long)]
    same_sentence: bool,
}

/// The kind of node that goes by `name`, in any case or number, or by its heading.
pub fn kind<'a>(graph: &'a Graph, name: &str) -> Result<&'a Kind> {
    let (counts, key) = (graph.counts(), |name: &str| singular(&fold(name)).into_owned());
    let is_named = |kind: &&Kind| {
        let heading = graph.schema().types.get(kind.name()).and_then(|kind| kind.heading.as_ref());
        [kind.name()]
            .into_iter()
            .chain(heading.into_iter().flat_map(|names| [&*names.zh, &*names.en]))
            .any(|own| key(own) == key(name))
    };
    let kinds = counts.iter().map(|&(kind, _)| kind);
    let known = || kinds.clone().map(Kind::name).collect::<Vec<_>>().join(", ");
    kinds
        .clone()
        .find(is_named)
        .ok_or_else(|| anyhow!("the graph has no type {name:?}\nhint: choose among {}", known()))
}

impl FilterOptions {
    pub fn filter(&self, graph: &Graph) -> Result<Filter> {
        let (since, until) = (self.since.or(self.year), self.until.or(self.year));
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            bail!("--since is after --until\nhint: swap them");
        }
        let places = graph
            .schema()
            .types
            .values()
            .find(|kind| kind.places)
            .map(|kind| Kind::Entity(kind.label.as_str().into()));
        let with = self.with.iter().map(|name| {
            match name.split_once(':').and_then(|(own, name)| Some((kind(graph, own).ok()?, name))) {
                Some((kind, name)) => graph.find(name, Some(kind)),
                None => graph.find(name, None),
            }
        });
        let with = with
            .chain(self.place.iter().map(|name| graph.find(name, places.as_ref())))
            .collect::<Result<_, _>>()?;
        Ok(Filter { since, until, with, same_sentence: self.same_sentence })
    }
}
