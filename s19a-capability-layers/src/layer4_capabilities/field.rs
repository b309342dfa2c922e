//! One field of a form: how to ask for it, and how to read what the user types.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

/// The part of JSON Schema that a form may use.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field {
    #[serde(rename = "type")]
    kind: Kind,
    title: Option<String>,
    description: Option<String>,
    format: Option<String>,
    pub(super) default: Option<Value>,
    /// The bounds are on a number's value, a text's length, or how many choices are made.
    #[serde(alias = "minLength", alias = "minItems")]
    minimum: Option<f64>,
    #[serde(alias = "maxLength", alias = "maxItems")]
    maximum: Option<f64>,
    #[serde(flatten)]
    choices: Choices,
    /// Where a field that takes several choices keeps them.
    items: Option<Choices>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    Array,
}

#[derive(Deserialize)]
struct Choices {
    #[serde(default, rename = "enum")]
    plain: Vec<String>,
    #[serde(default, rename = "oneOf", alias = "anyOf")]
    titled: Vec<Titled>,
}

#[derive(Deserialize)]
struct Titled {
    #[serde(rename = "const")]
    value: String,
    title: String,
}

impl Field {
    /// For example `Cups (a whole number, at least 1) [1]`.
    pub(super) fn prompt(&self, name: &str, required: bool) -> String {
        let choices: Vec<_> = self.choices().map(|(_, title)| title).collect();
        let mut hints = Vec::from_iter(self.description.clone());
        hints.extend(match self.kind {
            Kind::String if choices.is_empty() => self.format.clone(),
            Kind::String => Some(choices.join(" / ")),
            Kind::Array => Some(format!("any of {}", choices.join(", "))),
            Kind::Integer => Some("a whole number".into()),
            Kind::Number => Some("a number".into()),
            Kind::Boolean => Some("yes / no".into()),
        });
        hints.extend((!required && self.default.is_none()).then(|| "optional".into()));

        let hints =
            if hints.is_empty() { String::new() } else { format!(" ({})", hints.join("; ")) };
        let default = self.default.as_ref().map(|value| format!(" [{value}]")).unwrap_or_default();
        format!("{}{hints}{default}", self.title.as_deref().unwrap_or(name))
    }

    /// The value that `typed` stands for, or what is wrong with it.
    pub(super) fn parse(&self, typed: &str) -> Result<Value> {
        match self.kind {
            Kind::String if self.choices().next().is_some() => Ok(self.choose(typed)?.into()),
            Kind::String => self.bound(typed.chars().count() as f64, " characters", typed),
            Kind::Integer => {
                let number: i64 = typed.parse().ok().context("type a whole number")?;
                self.bound(number as f64, "", number)
            }
            Kind::Number => {
                let number = typed.parse().ok().filter(|number: &f64| number.is_finite());
                let number = number.context("type a number")?;
                self.bound(number, "", number)
            }
            Kind::Boolean => match typed.to_lowercase().as_str() {
                "y" | "yes" | "true" => Ok(true.into()),
                "n" | "no" | "false" => Ok(false.into()),
                _ => bail!("type yes or no"),
            },
            Kind::Array => {
                let chosen = typed.split(',').map(|choice| self.choose(choice.trim()));
                let chosen = chosen.collect::<Result<Vec<_>>>()?;
                self.bound(chosen.len() as f64, " choices", chosen)
            }
        }
    }

    /// Each choice's value, and its title.
    fn choices(&self) -> impl Iterator<Item = (&str, &str)> {
        let Choices { plain, titled } = self.items.as_ref().unwrap_or(&self.choices);
        let titled = titled.iter().map(|choice| (choice.value.as_str(), choice.title.as_str()));
        plain.iter().map(|value| (value.as_str(), value.as_str())).chain(titled)
    }

    fn choose(&self, typed: &str) -> Result<&str> {
        let exact = self.choices().find(|(value, title)| *title == typed || *value == typed);
        let close = || self.choices().find(|(_, title)| title.eq_ignore_ascii_case(typed));
        Ok(exact.or_else(close).with_context(|| format!("`{typed}` is not one of the choices"))?.0)
    }

    fn bound(&self, size: f64, unit: &str, value: impl Into<Value>) -> Result<Value> {
        let (minimum, maximum) =
            (self.minimum.unwrap_or(f64::MIN), self.maximum.unwrap_or(f64::MAX));
        ensure!(size >= minimum, "the least is {minimum}{unit}");
        ensure!(size <= maximum, "the most is {maximum}{unit}");
        Ok(value.into())
    }
}
