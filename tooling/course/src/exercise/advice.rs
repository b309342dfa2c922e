//! `[[advice]]`: what an exercise has to say about a wrong turn that learners are known to take.

use super::{Advice, Answer, Exercise};

impl Exercise {
    /// What applies to an answer that has failed with this `output`.
    pub(crate) fn advice_on(&self, answer: &Answer, output: &str) -> Vec<&str> {
        let mut code = String::new();
        match answer {
            Answer::Function { function, helpers, .. } => {
                code.extend(helpers.iter().chain([function]).map(|piece| piece.text.as_str()))
            }
            Answer::Whole(files) => code.extend(files.values().map(|file| file.text())),
            Answer::Missing(_) => {}
        }
        let solid = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let seen = solid(&(code + output));
        let applies = |advice: &&Advice| advice.when.iter().any(|sign| seen.contains(&solid(sign)));
        self.advice.iter().filter(applies).map(|advice| advice.say.trim()).collect()
    }
}
