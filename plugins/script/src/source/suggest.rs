//! "Did you mean": the known name that is closest to a wrong one.

/// Longer names are not compared, as that takes the square of their length.
const MAX_SUGGESTED_LENGTH: usize = 80;

/// The name that `wrong` is most likely a typo for.
pub(crate) fn closest_name<'a>(
    wrong: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if wrong.len() > MAX_SUGGESTED_LENGTH {
        return None;
    }
    let length = wrong.chars().count();
    let lower = wrong.to_lowercase();
    let allowed = (length / 3).max(1);
    names
        .into_iter()
        .filter(|&name| name != wrong && name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, name)| name)
}

/// Finds near misses until it has compared enough names, so that a project with very many wrong
/// names among very many right ones still compiles in linear time.
#[derive(Debug, Default)]
pub(crate) struct Suggester {
    compared: usize,
}

impl Suggester {
    const MAX_COMPARISONS: usize = 200_000;

    pub fn closest_name<'a>(
        &mut self,
        wrong: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        if self.compared > Self::MAX_COMPARISONS {
            return None;
        }
        closest_name(wrong, names.into_iter().inspect(|_| self.compared += 1))
    }
}
