//! From many rounds to one figure.

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each round's own ratio, and the range of the middle half. A machine's speed
/// drifts, so a figure is compared only with the one that was taken beside it.
pub(crate) fn ratio(rounds: impl IntoIterator<Item = [f64; 2]>) -> String {
    let mut ratios: Vec<_> = rounds.into_iter().map(|[this, baseline]| this / baseline).collect();
    ratios.sort_by(f64::total_cmp);
    let [low, middle, high] = [1, 2, 3].map(|quarter| ratios[ratios.len() * quarter / 4]);
    format!("{middle:.2}× ({low:.2} to {high:.2})")
}
