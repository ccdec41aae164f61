//! Forgiving access to NBT whose shape differs between game versions.

use fastnbt::Value;

/// Follows compound keys downward.
pub(crate) fn at<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| match value {
        Value::Compound(fields) => fields.get(*key),
        _ => None,
    })
}

/// A list's items; none for any other tag. Since 1.21.5 a list of mixed types wraps each item as
/// `{"": item}`, which is undone here.
pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    let items = if let Value::List(items) = list { items.as_slice() } else { &[] };
    items.iter().map(|item| match item {
        Value::Compound(fields) if fields.len() == 1 => fields.get("").unwrap_or(item),
        _ => item,
    })
}

/// A list or int array of exactly `N` finite numbers.
pub(crate) fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    let numbers: Vec<f64> = match value {
        Value::IntArray(ints) => ints.iter().map(|&int| int.into()).collect(),
        list => items(list).map(Value::as_f64).collect::<Option<_>>()?,
    };
    numbers.try_into().ok().filter(|numbers: &[f64; N]| numbers.iter().all(|n| n.is_finite()))
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    #[test]
    fn mixed_lists_are_unwrapped() {
        let root = nbt!({"a": {"Pos": [{"": 1.5}, {"": 2}]}});
        assert_eq!(at(&root, &["a", "Pos"]).and_then(numbers), Some([1.5, 2.0]));
        assert_eq!(at(&root, &["a", "Pos", "deeper"]), None);
    }
}
