//! SPARQL 1.1 over a closure, through `spareval`.

use std::convert::Infallible;
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use oxrdf::{NamedNode, Term, Variable};
use regex::Regex;
use sparesults::{QueryResultsFormat, QueryResultsSerializer};
use spareval::{InternalQuad, QueryEvaluationError, QueryEvaluator, QueryResults, QueryableDataset};
use spargebra::SparqlParser;

use super::Closure;
use crate::ontology::terms::{TermId, XSD};
use crate::{Error, Result};

/// The named graph that holds the inferred facts, which the default graph has too.
const INFERRED_GRAPH: &str = "urn:geokg:inferred";

/// The engine recurses on brackets and operators. These limits let no query overflow its stack, of
/// which only the part in use takes memory.
const MAX_OPERATORS: usize = 20_000;
const STACK_BYTES: usize = 512 << 20;
const MAX_BYTES: usize = 1 << 22;
/// The engine's time is cubic in the patterns, and can double with each level of round brackets.
const MAX_PATTERNS: usize = 500;
const MAX_BRACKETS: usize = 20;

/// Strings, IRIs, comments and decimals, whose marks are no operators.
static INERT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^\s<>()]*>|#.*|[0-9]\.[0-9]"#)
        .expect("a valid pattern")
});

const SYNTAX_HINT: &str = "write a SPARQL 1.1 SELECT, ASK, CONSTRUCT or DESCRIBE; rdf:, rdfs:, owl:, skos:, xsd: and the ontology's prefixes need no PREFIX";

/// How to write the answer to a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultFormat {
    /// As CSV, with tabs between the cells.
    #[default]
    Tsv,
    /// A header, and bare IRIs and values. What a spreadsheet would run as a formula follows a `'`.
    Csv,
    /// The W3C's SPARQL results in JSON, with datatypes and languages.
    Json,
}

/// A term in a running query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum QueryTerm {
    Known(TermId),
    /// One that the query brought or computed.
    Other(Box<Term>),
}

impl Closure {
    fn query_term(&self, term: Term) -> QueryTerm {
        self.terms.find(&term).map_or_else(|| QueryTerm::Other(Box::new(term)), QueryTerm::Known)
    }

    /// Runs a query that reads. The triples of a CONSTRUCT or DESCRIBE come as the columns `subject`,
    /// `predicate` and `object`. Neither SERVICE nor FROM fetches anything.
    ///
    /// # Errors
    /// If the query is malformed or uses SERVICE, or `out` fails.
    pub fn query(&self, sparql: &str, out: &mut dyn Write, format: ResultFormat) -> Result<()> {
        check_size(sparql)?;
        let (mut reader, writer) = io::pipe().map_err(Error::Output)?;
        std::thread::scope(|scope| {
            let engine = std::thread::Builder::new().stack_size(STACK_BYTES);
            let engine = engine.spawn_scoped(scope, || self.answer(sparql, BufWriter::new(writer), format));
            let engine = engine.map_err(Error::Output)?;
            let copied = io::copy(&mut reader, out).and_then(|_| out.flush());
            drop(reader);
            let answered =
                engine.join().unwrap_or_else(|_| Err(bad_query("the engine failed", "simplify it")));
            copied.map_err(Error::Output).and(answered)
        })
    }

    fn answer(&self, sparql: &str, mut out: impl Write, format: ResultFormat) -> Result<()> {
        let mut parser = SparqlParser::new();
        for (prefix, namespace) in self.prefixes.iter().filter(|(_, iri)| NamedNode::new(*iri).is_ok()) {
            parser = parser.with_prefix(prefix, namespace).map_err(|error| bad_query(error, SYNTAX_HINT))?;
        }
        let query = parser.parse_query(sparql).map_err(|error| bad_query(error, SYNTAX_HINT))?;
        match QueryEvaluator::new().prepare(&query).execute(self).map_err(failed)? {
            QueryResults::Boolean(answer) if format == ResultFormat::Json => {
                json()
                    .serialize_boolean_to_writer(&mut out, answer)
                    .and_then(|out| writeln!(out))
                    .map_err(Error::Output)?;
            }
            QueryResults::Boolean(answer) => writeln!(out, "{answer}").map_err(Error::Output)?,
            QueryResults::Solutions(solutions) => {
                let columns = solutions.variables().to_vec();
                let rows = solutions.map(|row| row.map(|row| row.values().to_vec()));
                write_rows(&columns, rows, &mut out, format)?;
            }
            QueryResults::Graph(triples) => {
                let columns = ["subject", "predicate", "object"].map(Variable::new_unchecked);
                let rows = triples.map(|triple| {
                    triple.map(|it| vec![Some(it.subject.into()), Some(it.predicate.into()), Some(it.object)])
                });
                write_rows(&columns, rows, &mut out, format)?;
            }
        }
        out.flush().map_err(Error::Output)
    }
}

impl<'a> QueryableDataset<'a> for &'a Closure {
    type InternalTerm = QueryTerm;
    type Error = Infallible;

    fn internal_quads_for_pattern(
        &self,
        subject: Option<&QueryTerm>,
        predicate: Option<&QueryTerm>,
        object: Option<&QueryTerm>,
        graph_name: Option<Option<&QueryTerm>>,
    ) -> impl Iterator<Item = Result<InternalQuad<QueryTerm>, Infallible>> + use<'a> {
        let closure: &'a Closure = self;
        // No fact has the last number, so an unknown term matches nothing.
        let [subject, predicate, object] = [subject, predicate, object]
            .map(|term| term.map(|term| if let QueryTerm::Known(id) = term { *id } else { TermId::LAST }));
        let graph = (graph_name != Some(None))
            .then(|| closure.query_term(NamedNode::new_unchecked(INFERRED_GRAPH).into()));
        let exists = graph_name.flatten().is_none_or(|asked| Some(asked) == graph.as_ref());
        let facts = exists.then(|| closure.matching(subject, predicate, object));
        let is_default = graph.is_none();
        facts.into_iter().flatten().filter(move |fact| is_default || fact.inferred).map(move |fact| {
            Ok(InternalQuad {
                subject: QueryTerm::Known(fact.subject),
                predicate: QueryTerm::Known(fact.predicate),
                object: QueryTerm::Known(fact.object),
                graph_name: graph.clone(),
            })
        })
    }

    fn internalize_term(&self, term: Term) -> Result<QueryTerm, Infallible> {
        Ok(self.query_term(term))
    }

    fn externalize_term(&self, term: QueryTerm) -> Result<Term, Infallible> {
        Ok(match term {
            QueryTerm::Known(id) => {
                self.terms.get(id).map_or_else(|| oxrdf::BlankNode::default().into(), Into::into)
            }
            QueryTerm::Other(term) => *term,
        })
    }
}

fn check_size(sparql: &str) -> Result<()> {
    let refuse = |what: String| {
        Err(bad_query(
            format!("it is too long: it has over {what}, which is the limit"),
            "split it into several",
        ))
    };
    if sparql.len() > MAX_BYTES {
        return refuse("4 MB".to_owned());
    }
    let code = INERT.replace_all(sparql, " ");
    let depths = code.matches(['(', ')']).scan(0usize, |depth, mark| {
        *depth = if mark == "(" { *depth + 1 } else { depth.saturating_sub(1) };
        Some(*depth)
    });
    let amounts = [
        (code.matches(|c| "{([<|&/+-*!^,".contains(c)).count(), MAX_OPERATORS, "operators"),
        (code.matches(['.', ';']).count(), MAX_PATTERNS, "patterns"),
        (depths.max().unwrap_or(0), MAX_BRACKETS, "levels of round brackets"),
    ];
    amounts
        .iter()
        .find(|(found, most, _)| found > most)
        .map_or(Ok(()), |(_, most, what)| refuse(format!("{most} {what}")))
}

fn write_rows(
    columns: &[Variable],
    rows: impl Iterator<Item = Result<Vec<Option<Term>>, QueryEvaluationError>>,
    out: &mut impl Write,
    format: ResultFormat,
) -> Result<()> {
    // Most failures come with the first row, and then not even a header should be written.
    let mut rows = rows.map(|row| row.map_err(failed));
    let rows = rows.next().transpose()?.map(Ok).into_iter().chain(rows);
    if format == ResultFormat::Json {
        let mut table = json().serialize_solutions_to_writer(out, columns.to_vec()).map_err(Error::Output)?;
        for row in rows {
            let row = row?;
            let bound = columns.iter().zip(&row).filter_map(|(column, term)| Some((column, term.as_ref()?)));
            table.serialize(bound).map_err(Error::Output)?;
        }
        return table.finish().and_then(|out| writeln!(out)).map_err(Error::Output);
    }
    let separator = if format == ResultFormat::Csv { b',' } else { b'\t' };
    let mut table = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(out);
    let unwritten = |error: csv::Error| Error::Output(error.into());
    table.write_record(columns.iter().map(Variable::as_str)).map_err(unwritten)?;
    for row in rows {
        let row = row?;
        let cells =
            (0..columns.len()).map(|at| row.get(at).and_then(Option::as_ref).map(cell).unwrap_or_default());
        table.write_record(cells).map_err(unwritten)?;
    }
    table.flush().map_err(Error::Output)
}

fn cell(term: &Term) -> String {
    let text = match term {
        Term::NamedNode(node) => node.as_str(),
        Term::BlankNode(node) => return node.to_string(),
        Term::Literal(literal) => {
            let is_typed = literal.datatype().as_str().strip_prefix(XSD).is_some_and(|name| name != "string");
            if is_typed && literal.value().parse::<f64>().is_ok_and(f64::is_finite) {
                return literal.value().into();
            }
            literal.value()
        }
    };
    geo_core::as_cell(text).into_owned()
}

fn json() -> QueryResultsSerializer {
    QueryResultsSerializer::from_format(QueryResultsFormat::Json)
}

fn bad_query(finding: impl ToString, hint: &'static str) -> Error {
    Error::BadQuery { finding: finding.to_string().chars().take(300).collect(), hint }
}

fn failed(error: QueryEvaluationError) -> Error {
    let hint = match error {
        QueryEvaluationError::UnsupportedService(_) => "queries never use the network: leave SERVICE out",
        _ => "use only the functions of SPARQL 1.1",
    };
    bad_query(error, hint)
}
