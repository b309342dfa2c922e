//! What follows ` ## ` in a directive: `from "text" to "text" lines 20 exit 1 stdin "text"`.

use anyhow::{Context, Result, bail};

#[derive(Default)]
pub(super) struct Options {
    from: Option<String>,
    to: Option<String>,
    lines: Option<usize>,
    pub(super) exit: i32,
    pub(super) stdin: String,
}

impl Options {
    /// Parts a directive into its subject and its options.
    pub(super) fn split(directive: &str) -> Result<(&str, Self)> {
        let (subject, rest) = directive.split_once(" ## ").unwrap_or((directive, ""));
        let mut options = Self::default();
        let mut words = shlex::split(rest).context("a quote after ## is not closed")?.into_iter();
        while let Some(word) = words.next() {
            let value = words.next().with_context(|| format!("`{word}` needs a value"))?;
            let not_a_number = || format!("`{word}` needs a number, not `{value}`");
            match word.as_str() {
                "from" => options.from = Some(value),
                "to" => options.to = Some(value),
                "lines" => options.lines = Some(value.parse().with_context(not_a_number)?),
                "exit" => options.exit = value.parse().with_context(not_a_number)?,
                "stdin" => options.stdin = value.replace("\\n", "\n") + "\n",
                _ => bail!("`{word}` is not an option; use from, to, lines, exit or stdin"),
            }
        }
        Ok((subject.trim(), options))
    }

    /// The chosen lines of `text`, with `gap` wherever some were left out.
    pub(super) fn cut(&self, text: &str, gap: &str) -> Result<String> {
        let lines: Vec<&str> = text.trim_end().trim_start_matches('\n').lines().collect();
        let find = |wanted: &String, after: usize| {
            let found = lines.iter().skip(after).position(|line| line.contains(wanted));
            found
                .map(|at| after + at)
                .with_context(|| format!("no line has \"{wanted}\" in:\n{text}"))
        };
        let start = self.from.as_ref().map_or(Ok(0), |from| find(from, 0))?;
        let mut end =
            self.to.as_ref().map_or(Ok(lines.len()), |to| find(to, start).map(|at| at + 1))?;
        end = end.min(start.saturating_add(self.lines.unwrap_or(usize::MAX)));

        let before = (start > 0).then_some(gap);
        let after = (end < lines.len()).then_some(gap);
        let shown = before.into_iter().chain(lines[start..end].iter().copied()).chain(after);
        Ok(shown.flat_map(|line| [line.trim_end(), "\n"]).collect())
    }
}
