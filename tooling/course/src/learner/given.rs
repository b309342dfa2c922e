//! Which answers in a workspace are the course's, and not the learner's own work.

use std::collections::BTreeSet;
use std::path::Path;

use super::progress::Progress;
use crate::exercise::{Answer, Course, Exercise, REFERENCE};

/// The exercises that `init` or `solution --apply` solved, and that still stand as they came.
///
/// The code alone cannot tell, since whoever finds a bug often mends it in the course's very words.
/// But a workspace may have no record, and then a whole chapter in those words is taken to be given.
pub(crate) fn came_solved<'a>(course: &'a Course, folder: &Path) -> BTreeSet<&'a str> {
    let is_verbatim = |exercise: &Exercise| {
        let answer = Answer::read(course, exercise, folder);
        let is_same = |other: Answer| other.fingerprint() == answer.fingerprint();
        !matches!(answer, Answer::Missing(_))
            && (is_same(Answer::read(course, exercise, &folder.join(REFERENCE)))
                || Answer::solution(course, exercise).is_ok_and(is_same))
    };
    let given: Vec<&Exercise> = match Progress::load(folder).ok().and_then(|all| all.came_solved) {
        Some(names) => {
            let recorded = course.exercises.iter().filter(|it| names.contains(&it.name));
            recorded.filter(|exercise| is_verbatim(exercise)).collect()
        }
        None => {
            let chapters = course.exercises.chunk_by(|a, b| a.chapter == b.chapter);
            chapters.filter(|chapter| chapter.iter().all(is_verbatim)).flatten().collect()
        }
    };
    given.into_iter().map(|exercise| exercise.name.as_str()).collect()
}
