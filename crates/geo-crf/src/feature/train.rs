use geo_core::{Corpus, Course, Error, Floats, Material, Progress, Result, Run, Tagger, Trainer};
use ndarray::Array1;

use super::problem::Problem;
use super::{Crf, TrainConfig};
use crate::lbfgs::Lbfgs;

/// How often the dev corpus is scored, and over how many iterations convergence is judged.
const PERIOD: usize = 10;
const CONVERGED: f64 = 1e-4;

fn narrow(position: &Array1<f64>) -> Floats {
    Floats(position.iter().map(|&value| value as f32).collect())
}

impl Trainer for TrainConfig {
    type Model = Crf;

    fn train(&self, corpus: &Corpus, base: Option<&Crf>, mut run: Run) -> Result<Crf> {
        Error::require(self.l1 >= 0.0 && self.l1.is_finite(), "l1", "zero or more")?;
        Error::require(self.l2 >= 0.0 && self.l2.is_finite(), "l2", "zero or more")?;
        Error::require((0.0..1.0).contains(&self.dropout), "dropout", "from 0 to below 1")?;
        let material = Material::new(corpus, run.dev, self.stopping, self.seed);
        let settings = (self, base.map(|base| &base.stored.transitions));
        let mut course = Course::new(self.epochs, self.stopping, &material, &settings)?;
        let problem = &Problem::new(&material, self, base)?;
        let start = match course.resume(&run)? {
            Some(Floats(position)) => position.into_iter().map(f64::from).collect(),
            None => Array1::zeros(problem.dimensions()),
        };
        let objective = |closing| move |position: &Array1<f64>| problem.objective(position, closing);

        let mut closing = course.is_closing();
        let mut search = Lbfgs::new(objective(closing), start, self.l1);
        let mut values = vec![search.value];
        while course.done < course.epochs && !course.pause(&run, || narrow(&search.position))? {
            if course.is_closing() && !closing && !material.held_out.is_empty() {
                closing = true;
                search.turn_to(objective(closing));
                values = vec![search.value];
            }
            let moved = search.step(objective(closing));
            let earlier = values.len().checked_sub(PERIOD).map(|index| values[index]);
            let settled =
                !moved || earlier.is_some_and(|earlier| earlier - search.value < CONVERGED * search.value);
            values.push(search.value);

            let epoch = course.done + 1;
            let dev =
                course.dev(&material).filter(|_| settled || epoch % PERIOD == 0 || epoch == self.epochs);
            let scores =
                dev.map(|dev| problem.model(&narrow(&search.position))?.evaluate(dev)).transpose()?;
            let (dev_f1, loss) =
                (scores.map(|scores| scores.overall.f1()), search.value / problem.tokens as f64);
            run.tell(Progress { epoch: epoch as f32, epochs: self.epochs, loss, dev_f1 });
            if settled {
                course.skip_after(dev_f1, || narrow(&search.position));
            } else {
                // Back at its best weights, the search would only take the same steps again.
                course.end_epoch(dev_f1, || narrow(&search.position));
            }
        }
        if course.done == 0 {
            return Err(Error::Stopped);
        }
        problem.model(&course.into_best().unwrap_or_else(|| narrow(&search.position)))
    }
}
