//! The tab-separated tables that are embedded from `palettes/` and `textures/`.

/// The first `N` cells of each row after the header. Blank lines and `#` comments are skipped, and
/// absent cells are empty.
pub(crate) fn rows<const N: usize>(text: &str) -> impl Iterator<Item = [&str; N]> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).skip(1).map(|line| {
        let mut rest = line;
        std::array::from_fn(|_| {
            // Cells are too short for `split` to pay, and each start of the program reads thousands.
            let (cell, after) =
                rest.split_at(rest.bytes().position(|it| it == b'\t').unwrap_or(rest.len()));
            rest = after.get(1..).unwrap_or("");
            cell
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_the_header_are_not_rows() {
        let rows: Vec<[&str; 2]> = super::rows("# why\nkey\tvalue\r\na\t1\r\n\nb\n").collect();
        assert_eq!(rows, [["a", "1"], ["b", ""]]);
    }
}
