//! Deny and ask rules, out of one policy and into another, for a conversation that is carried on.

use rules::{Rule, Stops};

impl crate::Policy {
    /// Its deny and ask rules, as they can be stored.
    pub fn stops(&self) -> Stops {
        Stops::of(&self.deny, &self.ask)
    }

    /// Adds these rules.
    pub fn stopping(mut self, stops: &Stops) -> anyhow::Result<Self> {
        self.deny.extend(Rule::read_again(&stops.deny)?);
        self.ask.extend(Rule::read_again(&stops.ask)?);
        Ok(self)
    }
}
