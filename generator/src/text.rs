//! Comments and names, as every generated file needs them.

use pointgate_proofs::request::{Field, Kind};

const WIDTH: usize = 120;

/// `text` in lines that start with `prefix` and fit the project's width.
pub fn wrapped(prefix: &str, text: &str) -> String {
    let mut lines = vec![prefix.to_owned()];
    for word in text.split_whitespace() {
        if lines.last().is_some_and(|line| line.chars().count() + word.chars().count() > WIDTH) {
            lines.push(prefix.to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| *line += &format!("{word} "));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The field's description, with its names where they are few enough to list.
pub fn described(field: &Field) -> String {
    const MOST_NAMES: usize = 12;
    match field.kind {
        Kind::Name(names) if names().len() <= MOST_NAMES => {
            format!("{} One of: {}.", field.description, names().join(", "))
        }
        _ => field.description.into(),
    }
}

/// The objects that these fields hold, at any depth, each with its name. An object comes after those within it.
pub fn objects(fields: &[Field]) -> Vec<(&'static str, &'static [Field])> {
    let of_field = |field: &Field| match field.kind {
        Kind::List(&Kind::Object(name, inner)) => [objects(inner), vec![(name, inner)]].concat(),
        _ => Vec::new(),
    };
    fields.iter().flat_map(of_field).collect()
}

pub fn capitalised(text: &str) -> String {
    text[..1].to_ascii_uppercase() + &text[1..]
}

/// Of a name in CamelCase.
pub fn snake_case(name: &str) -> String {
    let spelt = name.chars().map(|letter| if letter.is_uppercase() { format!("_{letter}") } else { letter.into() });
    String::from_iter(spelt).trim_start_matches('_').to_lowercase()
}
