//! Guesses at what a misspelt name was meant to be.

/// Comparing two names takes time that grows with the square of their length.
const MAX_NAME_BYTES: usize = 100;

/// The candidate nearest to `name`, if one is near enough to be worth suggesting.
///
/// About one edit is allowed for every three characters, and a change of case is free. Ties go to
/// the candidate that sorts first, so the order of `candidates` does not matter.
pub fn did_you_mean<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let allowed = name.len() / 3;
    let folded = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|other| other.as_ref() != name)
        .filter(|other| other.as_ref().len().abs_diff(name.len()) <= allowed)
        .map(|other| (strsim::osa_distance(&folded, &other.as_ref().to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, other)| other)
}

#[cfg(test)]
mod tests {
    use super::did_you_mean;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(did_you_mean("flaot", ["float2", "float", "int"]), Some("float"));
        assert_eq!(did_you_mean("WIDTH", ["width", "WIDTHS"]), Some("width"));
        assert_eq!(did_you_mean("x", ["y"]), None);
        assert_eq!(did_you_mean("count", ["count", "float"]), None);
    }
}
