use crate::{Annotation, Case, Document, MatchOrder, Result, Tagger, TermMatcher};

/// A name and its entity type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// The name as it is written.
    pub text: String,
    /// Its entity type.
    pub label: String,
}

impl Term {
    /// A term.
    pub fn new(text: impl Into<String>, label: impl Into<String>) -> Self {
        Self { text: text.into(), label: label.into() }
    }
}

/// A [`Tagger`] that labels every occurrence of its terms.
#[derive(Clone, Debug)]
pub struct Dictionary {
    matcher: TermMatcher,
    labels: Vec<String>,
    order: MatchOrder,
}

impl Dictionary {
    /// A dictionary that ignores case and takes the leftmost, then longest match.
    ///
    /// # Errors
    /// As [`TermMatcher::new`].
    pub fn new(terms: &[Term]) -> Result<Self> {
        Self::with_rules(terms, Case::Ignore, None)
    }

    /// With `priority`, its types are matched one after the other, each longest first, and then
    /// any other types. `["METHOD", "LOCATION", "DATA"]` is the geohazard paper's Algorithm 1.
    ///
    /// # Errors
    /// As [`TermMatcher::new`].
    pub fn with_rules(terms: &[Term], case: Case, priority: Option<&[String]>) -> Result<Self> {
        let mut labels = priority.unwrap_or_default().to_vec();
        let mut classed: Vec<_> = terms
            .iter()
            .map(|term| {
                let class = labels.iter().position(|label| *label == term.label).unwrap_or_else(|| {
                    labels.push(term.label.clone());
                    labels.len() - 1
                });
                (term.text.as_str(), class)
            })
            .collect();
        let mut order = MatchOrder::LeftmostLongest;
        if priority.is_some() {
            order = MatchOrder::ByClass;
            classed.sort_by_key(|&(_, class)| class);
        }
        Ok(Self { matcher: TermMatcher::new(classed, case)?, labels, order })
    }
}

impl Tagger for Dictionary {
    fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
        // By sentences, since matching ignores the line break after a title or paragraph.
        let matches = document.sentences().into_iter().flat_map(|sentence| {
            let found = self.matcher.find(&document.text()[sentence], self.order).into_iter();
            found.map(move |m| Annotation::weak(m.span.shifted(sentence.start), &self.labels[m.class]))
        });
        Ok(matches.collect())
    }
}
