//! The list that a model chooses a skill or an agent from. It is in every request, so it is bounded.

/// The most bytes in one list: 100 entries of about 100 tokens.
const MENU_BYTES: usize = 40_000;
const DESCRIPTION_BYTES: usize = 1536;
const CUT: &str = "…";

/// One line for each `(name, description)`, and a warning if the budget did not hold them all.
///
/// The longest descriptions are cut first. Names go only when no description is left.
pub fn menu(entries: &[(&str, &str)]) -> (String, Option<String>) {
    let lines = |most| entries.iter().map(move |(name, text)| line(name, text, most));
    let size = |most| lines(most).map(|line| line.len()).sum::<usize>();
    let widths: Vec<usize> = (0..=DESCRIPTION_BYTES).collect();
    let most = widths.partition_point(|&most| size(most) <= MENU_BYTES).saturating_sub(1);

    let (mut text, mut count) = (String::new(), 0);
    for line in lines(most) {
        if text.len() + line.len() > MENU_BYTES {
            break;
        }
        (text, count) = (text + &line, count + 1);
    }
    let all = entries.len();
    let over = format!("the list of {all} is over its budget of {MENU_BYTES} bytes");
    let warning = if count < all {
        Some(format!("{over}, so the model sees only the first {count} names"))
    } else {
        let cut: Vec<&str> = entries.iter().filter(|it| it.1.len() > most).map(|it| it.0).collect();
        let cut = cut.join(", ");
        match most {
            DESCRIPTION_BYTES => {
                (!cut.is_empty()).then(|| format!("a description is cut at {most} bytes: {cut}"))
            }
            _ => Some(format!("{over}, so descriptions are cut at {most} bytes")),
        }
    };
    (text.trim_end().into(), warning)
}

fn line(name: &str, description: &str, most: usize) -> String {
    match disk::head(description, most.saturating_sub(CUT.len())) {
        _ if !description.is_empty() && description.len() <= most => {
            format!("- {name}: {description}\n")
        }
        "" => format!("- {name}\n"),
        start => format!("- {name}: {start}{CUT}\n"),
    }
}

/// The item called `name`. `review` also finds `plugin:review`, if no other plugin has one.
pub fn choose<'a, T>(items: &'a [T], name: &str, name_of: fn(&T) -> &str) -> anyhow::Result<&'a T> {
    let is_short = |item: &&T| name_of(item).split_once(':').is_some_and(|(_, it)| it == name);
    let short: Vec<&T> = items.iter().filter(is_short).collect();
    match (items.iter().find(|item| name_of(item) == name), &short[..]) {
        (Some(item), _) | (None, &[item]) => Ok(item),
        _ => {
            let choices = if short.is_empty() { items.iter().collect() } else { short };
            let names: Vec<&str> = choices.iter().take(30).map(|item| name_of(item)).collect();
            let more = if choices.len() > names.len() { ", and more" } else { "" };
            anyhow::bail!("`{}` is not one of: {}{more}", disk::head(name, 100), names.join(", "))
        }
    }
}
