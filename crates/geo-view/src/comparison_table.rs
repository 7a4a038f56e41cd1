//! The papers' table of models, as text and as a page.

use std::collections::BTreeSet;

use crate::page::Page;
use crate::{Comparison, Figures, side_by_side};

const PAGE: Page = Page {
    body: include_str!("../assets/comparison.html"),
    style: include_str!("../assets/comparison.css"),
    script: include_str!("../assets/comparison.js"),
};

impl Comparison {
    /// A page with the table, the learning curves and the mistakes in context.
    pub fn page(&self) -> String {
        PAGE.render(&(self, self.models.iter().map(|model| &model.mistakes).collect::<Vec<_>>()))
    }

    /// The tables as plain text: over all types, then by type.
    pub fn table(&self) -> String {
        let runs = self.models.first().map_or(0, |model| model.runs.len());
        let cell = |mean: f64, sd: f64| {
            if runs > 1 { format!("{mean:6.2} ±{sd:5.2}") } else { format!("{mean:6.2}") }
        };
        let cells = |of: &Figures| {
            [cell(of.precision, of.precision_sd), cell(of.recall, of.recall_sd), cell(of.f1, of.f1_sd)]
        };
        let overall = self.models.iter().map(|model| {
            let unseen = model.unseen_recall.map_or("     -".to_owned(), |recall| format!("{recall:6.2}"));
            let seconds = model.runs.iter().map(|run| run.seconds).sum::<f64>() / runs as f64;
            let rest = [unseen, format!("{:6.2}", model.token_f1), format!("{seconds:7.1}")];
            [model.name.clone()].into_iter().chain(cells(&model.overall)).chain(rest).collect()
        });
        let labels: BTreeSet<&String> = self.models.iter().flat_map(|model| model.types.keys()).collect();
        let by_type = labels.into_iter().flat_map(|label| {
            self.models.iter().map(move |model| {
                let figures = model.types.get(label).copied().unwrap_or_default();
                [label.clone(), model.name.clone()]
                    .into_iter()
                    .chain(cells(&figures))
                    .chain([figures.gold.to_string()])
                    .collect()
            })
        });
        let spread = if runs > 1 {
            format!(", as the mean ± standard deviation of {runs} runs")
        } else {
            String::new()
        };
        format!(
            "{}\n\n{}\n\nScores are by exact spans{spread}. `memorise` only looks up the training names.\n\
            {:.0}% of the test entities have a name unseen in training.",
            grid(
                &["model", "precision", "recall", "F1", "unseen recall", "token F1", "seconds"],
                overall.collect()
            ),
            grid(&["type", "model", "precision", "recall", "F1", "gold in all runs"], by_type.collect()),
            self.unseen_share,
        )
    }
}

fn grid(headings: &[&str], rows: Vec<Vec<String>>) -> String {
    let column = |(index, heading): (usize, &&str)| {
        (heading.to_string(), rows.iter().map(|row| row[index].clone()).collect())
    };
    side_by_side(&headings.iter().enumerate().map(column).collect::<Vec<_>>())
}
