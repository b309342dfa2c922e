//! The wrong turns that learners are known to take: `[[wrong]]` takes one, and `[[advice]]` speaks to it.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{Answer, Edit, Exercise};

/// An answer that the checkpoint must refuse.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mistake {
    #[serde(flatten)]
    pub(crate) edit: Edit,
    compiles: Option<bool>,
    /// Words that the learner must then be shown.
    #[serde(default)]
    told: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Advice {
    /// Signs of the wrong turn, in the learner's code or in what the failed check printed.
    when: Vec<String>,
    say: String,
}

impl Exercise {
    /// The first advice that applies to an answer that has failed with this `output`.
    pub(crate) fn advice_on(&self, answer: &Answer, output: &str) -> Option<&str> {
        let mut code = String::new();
        match answer {
            Answer::Function { function, helpers, .. } => {
                code.extend(helpers.iter().chain([function]).map(|piece| piece.text.as_str()))
            }
            Answer::Whole(files) => code.extend(files.values().map(|file| file.text())),
            Answer::Missing(_) => {}
        }
        let seen = solid(&(code + output));
        let applies = |advice: &&Advice| advice.when.iter().any(|sign| seen.contains(&solid(sign)));
        self.advice.iter().find(applies).map(|advice| advice.say.trim())
    }

    /// Advice that no wrong answer expects could stop appearing, and nobody would know.
    pub(crate) fn expects_all_its_advice(&self) -> Result<()> {
        for (index, advice) in self.advice.iter().enumerate() {
            let is_expected = self.wrong.iter().any(|mistake| mistake.quotes(&advice.say));
            ensure!(is_expected, "no wrong answer's `told` quotes advice {}", index + 1);
        }
        Ok(())
    }
}

impl Mistake {
    pub(crate) fn compiles(&self) -> bool {
        self.compiles.unwrap_or(true)
    }

    /// Fails unless `shown` has all that the learner must be told, and `advice` is meant for them.
    pub(crate) fn is_taught_by(&self, shown: &str, advice: &[String]) -> Result<()> {
        for words in &self.told {
            ensure!(solid(shown).contains(&solid(words)), "it is not told {words:?}");
        }
        ensure!(advice.iter().all(|it| self.quotes(it)), "its `told` does not quote its advice");
        Ok(())
    }

    fn quotes(&self, advice: &str) -> bool {
        self.told.iter().any(|words| solid(advice).contains(&solid(words)))
    }
}

/// Spacing and case do not count.
fn solid(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}
