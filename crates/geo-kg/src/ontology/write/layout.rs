//! Which blank nodes are written where they are used.

use foldhash::{HashMap, HashSet};
use oxrdf::TermRef;
use oxrdf::vocab::rdf;

use super::Syntax;
use crate::ontology::statement::StatementRef;

/// Deeper nodes stand alone under their names, which bounds recursion here and in any reader.
const MAX_DEPTH: usize = 16;

/// All that is said of one subject.
pub(super) type Description<'a> = &'a [StatementRef<'a>];

pub(super) enum Inline<'a> {
    Node(Description<'a>),
    /// The `rdf:first` of each cell.
    List(Vec<StatementRef<'a>>),
}

pub(super) struct Layout<'a> {
    pub top: Vec<Description<'a>>,
    pub inline: HashMap<TermRef<'a>, Inline<'a>>,
    /// How often each blank node is an object.
    pub uses: HashMap<TermRef<'a>, usize>,
}

pub(super) fn subject(description: Description<'_>) -> TermRef<'_> {
    description[0].triple.subject.into()
}

impl<'a> Layout<'a> {
    pub(super) fn new(sorted: &'a [StatementRef<'a>], syntax: Syntax) -> Self {
        let mut top: Vec<_> = sorted.chunk_by(|a, b| a.triple.subject == b.triple.subject).collect();
        let descriptions: HashMap<_, _> = top.iter().map(|&each| (subject(each), each)).collect();
        let mut uses = HashMap::<_, usize>::default();
        for object in sorted.iter().map(|statement| statement.triple.object).filter(TermRef::is_blank_node) {
            *uses.entry(object).or_default() += 1;
        }
        let used_once = |node| uses.get(&node) == Some(&1);
        let items = |mut cell| {
            let mut items = Vec::new();
            while cell != TermRef::from(rdf::NIL) {
                let &[first, rest] = *descriptions.get(&cell).filter(|_| used_once(cell))? else {
                    return None;
                };
                let is_cell = first.triple.predicate == rdf::FIRST && rest.triple.predicate == rdf::REST;
                if !is_cell || (syntax == Syntax::RdfXml && first.triple.object.is_literal()) {
                    return None;
                }
                items.push(first);
                cell = rest.triple.object;
            }
            Some(items)
        };

        // Starting from nodes that are not used once leaves out the cycles of those that are.
        let roots = top.iter().filter(|&&each| !used_once(subject(each)));
        let mut pending: Vec<_> = roots.flat_map(|each| each.iter()).map(|each| (*each, 0)).collect();
        let (mut inline, mut placed) = (HashMap::default(), HashSet::default());
        while let Some((StatementRef { triple, .. }, depth)) = pending.pop() {
            let node = triple.object;
            if !used_once(node) || depth == MAX_DEPTH {
                continue;
            }
            // RDF/XML has no short form for a list that is an item of another.
            let shape = (syntax == Syntax::Turtle || triple.predicate != rdf::FIRST)
                .then(|| items(node))
                .flatten()
                .map_or_else(
                    || Inline::Node(descriptions.get(&node).copied().unwrap_or_default()),
                    Inline::List,
                );
            let statements = match &shape {
                Inline::Node(description) => description,
                Inline::List(items) => items.as_slice(),
            };
            placed.extend(statements.iter().map(|each| each.triple.subject));
            pending.extend(statements.iter().map(|each| (*each, depth + 1)));
            inline.insert(node, shape);
        }
        top.retain(|each| !placed.contains(&each[0].triple.subject));
        Self { top, inline, uses }
    }
}
