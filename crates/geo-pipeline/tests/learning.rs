//! Learning from a dictionary, from corrections and from a teacher.

use geo_core::{Annotation, Corpus, Dictionary, Document, Labelled, Run, Tagger, Term};
use geo_pipeline::{Arch, Training, Weak, pick, teach};

/// Invented names that end alike.
fn rocks() -> Vec<String> {
    let syllables = ["ba", "do", "ki", "lu", "mo", "ne", "pi", "ra", "su", "to"];
    syllables.iter().flat_map(|first| syllables.map(|second| format!("{first}{second}lite"))).collect()
}

fn text() -> Corpus {
    let sentences = |(index, rock): (usize, String)| {
        [format!("Hole {index} cut {rock} at depth."), format!("Crews logged {rock} near camp {index}.")]
    };
    rocks().into_iter().enumerate().flat_map(sentences).map(Document::new).collect()
}

fn labelled(step: usize) -> Corpus {
    let terms: Vec<_> = rocks().into_iter().step_by(step).map(|rock| Term::new(rock, "ROCK")).collect();
    let mut corpus = text();
    Dictionary::new(&terms).unwrap().tag_all(&mut corpus).unwrap();
    corpus
}

fn crf(weak: bool) -> Training {
    Training { weak: weak.then(Weak::default), epochs: Some(10), ..Training::new(Arch::Crf) }
}

#[test]
fn weak_training_finds_the_names_that_the_dictionary_lacks() {
    let f1 = |weak| {
        crf(weak).run(&labelled(3), Run::default()).unwrap().evaluate(&labelled(1)).unwrap().overall.f1()
    };
    let (plain, weak) = (f1(false), f1(true));
    assert!(plain < 60.0 && weak > 90.0, "{plain}, {weak}");
}

#[test]
fn one_correction_outweighs_a_wrong_term() {
    let mut corpus = labelled(1);
    for document in corpus.iter_mut() {
        let camp = document.text().find("camp").map(|start| Annotation::weak(start..start + 4, "ROCK"));
        document.add_between(camp.into_iter().collect()).unwrap();
    }
    let mut corrected = labelled(1)[1].clone();
    corrected.mark_corrected();
    corpus.extend([corrected]);
    let model = crf(true).run(&corpus, Run::default()).unwrap();
    assert_eq!(model.evaluate(&labelled(1)).unwrap().overall.f1(), 100.0);
}

#[test]
fn doubtful_sentences_are_picked_first_and_corrected_ones_never() {
    let model = crf(false).run(&labelled(1), Run::default()).unwrap();
    let odd = ["Crews logged zanolit today.", "Nobody cut qux at all."].map(Document::new);
    let pool = [&text()[..20], &odd].concat();
    let picked = pick(&*model, &pool, &odd[1..], 30).unwrap();
    assert_eq!((picked.len(), picked[0].text()), (21, odd[0].text()));
    assert_eq!(picked[1].entities().len(), 1);
}

#[test]
fn a_student_learns_from_raw_text_what_its_teacher_knows() {
    let teacher = crf(false).run(&labelled(1), Run::default()).unwrap();
    let mut doubtful = Document::new("Crews logged zanolit today.");
    teach(&*teacher, [&mut doubtful]).unwrap();
    assert_eq!(doubtful.labelled, Some(Labelled::Possible));
    assert!(doubtful.entities().any(|entity| (0.01..0.99).contains(&entity.score().unwrap())));

    let mut students = vec![crf(false)];
    if cfg!(feature = "torch") {
        students.push(Training { int8: true, epochs: Some(6), ..Training::new("compact".parse().unwrap()) });
    }
    for student in students {
        let mut taught = text();
        teach(&*teacher, taught.iter_mut()).unwrap();
        let student = student.run(&taught, Run::default()).unwrap();
        assert_eq!(student.evaluate(&labelled(1)).unwrap().overall.f1(), 100.0);
    }
}
