//! A report from top to bottom, with the hazard that each part of it is about (the paper's section 4.3).

mod cells;
mod columns;
mod digressions;
mod filing;
mod headings;
mod links;
mod name;
mod properties;
mod sentence;
mod subjects;
mod tables;

use geo_core::{Document, Span};

use self::headings::{Line, Outline};
use self::name::Name;
pub(super) use self::name::key_of;
use self::sentence::{Sentence, Token};
use super::{Concept, Fact, Hazard, Primitive, Rank, Source, Surveyor, Value};

/// A pronoun looks back over at most this many hazards.
const REMEMBERED: usize = 16;

struct Reader<'a> {
    surveyor: &'a Surveyor,
    document: &'a Document,
    text: &'a str,
    /// In order.
    tokens: Vec<Token>,
    /// A name starts a new one in each paragraph. `identity` unites them.
    accounts: Vec<Hazard<'a>>,
    /// For each, whether the text shows it to be one hazard and not talk of hazards.
    is_individual: Vec<bool>,
    outline: Outline<'a>,
    scope: usize,
    /// The hazards that an omitted subject stands for.
    current: Vec<usize>,
    /// Those of this paragraph, the latest last.
    recent: Vec<usize>,
    /// What the paragraph said before it named any hazard.
    waiting: Vec<Fact<'a>>,
    /// Whether the text is about a hazard of level ground, whose facts are nobody's.
    is_off_slopes: bool,
}

pub(super) fn read<'a>(surveyor: &'a Surveyor, document: &'a Document) -> Vec<Hazard<'a>> {
    let primitives = document.annotations().iter().filter_map(|entity| {
        Some(Token { kind: Primitive::of(&entity.label)?, span: entity.span, score: entity.score, clause: 0 })
    });
    let mut tokens: Vec<_> = primitives.collect();
    // A graph may also hold papers, whose titles name hazards at large.
    if tokens.is_empty() && (document.entities().len() > 0 || document.structure().tables.is_empty()) {
        return Vec::new();
    }
    tokens.sort_by_key(|token| (token.span.start, std::cmp::Reverse(token.span.end)));
    tokens.dedup_by(|inner, outer| inner.span.start < outer.span.end);
    let mut reader = Reader {
        surveyor,
        document,
        text: document.text(),
        tokens,
        accounts: Vec::new(),
        is_individual: Vec::new(),
        outline: Outline::new(surveyor, document),
        scope: 0,
        current: Vec::new(),
        recent: Vec::new(),
        waiting: Vec::new(),
        is_off_slopes: false,
    };
    reader.read_all();
    reader.accounts.chunk_by_mut(|a, b| a.scope == b.scope).for_each(links::share_address);
    let accounts = reader.accounts.into_iter().zip(reader.is_individual);
    accounts.filter(|(_, is_individual)| *is_individual).map(|(account, _)| account).collect()
}

impl<'a> Reader<'a> {
    fn read_all(&mut self) {
        let given = &self.document.structure().tables;
        let tabbed =
            if given.is_empty() && self.text.contains('\t') { tables::tabbed(self.text) } else { Vec::new() };
        let tables = given.iter().chain(&tabbed);
        let mut tables = tables
            .filter_map(|table| Some((table, tables::extent(table.rows.iter().flatten().flatten())?)))
            .peekable();
        let mut reached = 0;
        for span in self.document.sentences() {
            while let Some((table, extent)) = tables.next_if(|(_, extent)| extent.start < span.end) {
                self.read_table(table);
                reached = reached.max(extent.end);
            }
            if span.start < reached {
                continue;
            }
            let opens_paragraph = reached == 0 || self.text[reached..span.start].contains(['\n', '\r']);
            let (kind, line) =
                if opens_paragraph { self.outline.line(self.text, span) } else { (Line::Prose, span) };
            reached = line.end;
            match kind {
                Line::Heading(level) => self.read_heading(line, level),
                Line::Caption => self.outline.caption = Some(line),
                Line::Contents => {}
                Line::Prose => {
                    let sentence = Sentence::new(self.text, span, &self.tokens);
                    if opens_paragraph {
                        self.read_run_in_heading(&sentence);
                        self.open_paragraph(&sentence);
                    }
                    self.read_sentence(&sentence);
                }
            }
        }
    }

    /// With no heading to name it, a hazard goes on into a paragraph only if that picks it up at once.
    fn open_paragraph(&mut self, sentence: &Sentence) {
        let picks_up = sentence.tokens.first().is_some_and(|first| {
            let is_about_one = matches!(first.kind, Primitive::Subject | Primitive::Part);
            is_about_one && first.clause <= 1
                || first.kind == Primitive::Attribute && first.span.start == sentence.span.start
        });
        match self.outline.hazard() {
            Some(hazard) => self.focus_on(Some(hazard), self.accounts[hazard].scope),
            None if picks_up && !self.current.is_empty() => self.waiting.clear(),
            None => self.focus_on(None, sentence.span.start),
        }
        self.outline.caption = None;
    }

    fn focus_on(&mut self, hazard: Option<usize>, scope: usize) {
        (self.current, self.recent, self.scope) = (Vec::from_iter(hazard), Vec::from_iter(hazard), scope);
        self.waiting.clear();
        let heading = self.outline.heading().filter(|_| hazard.is_none()).map(|heading| &self.text[heading]);
        self.is_off_slopes = heading.is_some_and(|heading| {
            digressions::is_ground_hazard(heading)
                && self.surveyor.concepts.under(heading, "Hazard").is_none()
        });
    }

    fn read_sentence(&mut self, sentence: &Sentence<'a>) {
        // Under its heading, another hazard is the subject for one sentence at most.
        if let Some(headed) = self
            .outline
            .hazard()
            .filter(|&headed| self.accounts[headed].scope == self.scope && !self.is_off_slopes)
        {
            self.current = vec![headed];
        }
        let was_off_slopes = self.is_off_slopes;
        let subjects = self.subjects(sentence);
        let may_wait = !(subjects.is_general || was_off_slopes || subjects.leaves_slopes);
        let mut facts = properties::read(self, sentence, &subjects);
        facts.extend(links::read(self, sentence, &subjects));
        facts.sort_by_key(|(_, fact)| fact.source.span.start);
        if let Some(&first) = self.current.first() {
            std::mem::take(&mut self.waiting).into_iter().for_each(|fact| self.add(first, fact));
        }
        for (owner, fact) in facts {
            match owner {
                Some(owner) => self.add(owner, fact),
                None if may_wait && links::can_wait(&fact) => self.waiting.push(fact),
                None => {}
            }
        }
    }

    fn add(&mut self, hazard: usize, mut fact: Fact<'a>) {
        filing::file(self.surveyor, &mut fact);
        links::settle(self.surveyor, &self.accounts[hazard], &mut fact);
        let is_measured = matches!(fact.value, Value::Amount(_))
            && (fact.concept.is_some() || fact.part.is_some())
            && fact.problem.is_none();
        let is_local = matches!(&fact.value, Value::Address { units, .. } if units.iter().any(|unit| unit.rank >= Rank::Township));
        // A report with headings names its sites, and elsewhere speaks of hazards at large.
        let is_at_large = self.accounts[hazard].key.is_none() && self.document.structure().sections.len() > 2;
        self.is_individual[hazard] |= (is_measured || is_local) && !is_at_large;
        self.accounts[hazard].add(fact);
    }

    fn source(&self, span: Span, sentence: Span, score: Option<f32>) -> Source<'a> {
        let sentence = span.context(self.text, &[sentence]);
        Source { document: self.document, span, sentence, heading: self.outline.heading(), score }
    }

    /// Starts an account of a hazard.
    fn introduce(&mut self, name: &Name<'a>, kind: &'a Concept, mention: Source<'a>) -> usize {
        self.accounts.push(Hazard {
            name: name.written.clone(),
            class: self.surveyor.concepts.class_of(kind),
            mentions: vec![mention],
            units: Vec::new(),
            division: None,
            facts: Vec::new(),
            key: name.key.clone(),
            surroundings: self.outline.surroundings().to_vec(),
            scope: self.scope,
        });
        // Any hillside is a 斜坡, so it needs a heading or some facts.
        let is_slope =
            kind.is("UnstableSlope") && !name.written.contains("不稳定") && mention.score.is_some();
        self.is_individual.push(name.key.is_some() && !is_slope);
        let index = self.accounts.len() - 1;
        if let Some(address) = name.address.and_then(|span| links::address(self, Source { span, ..mention }))
        {
            self.add(index, address);
        }
        index
    }
}
