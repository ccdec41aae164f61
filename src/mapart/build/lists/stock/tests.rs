//! Stock lists are understood, or refused with their line.

use super::*;
use crate::context::Context;

fn read(bytes: impl AsRef<[u8]>) -> Result<Stock, String> {
    Stock::parse(bytes.as_ref(), "").map_err(|error| error.to_string())
}

fn warnings(text: &str) -> String {
    let cx = Context::new();
    read(text).unwrap().unread.warn(&cx);
    cx.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn the_usual_layouts_read_alike() {
    for text in [
        "red_wool,1792",
        "Block;Count\nRed Wool;1.792",
        "count\tnote\tblock\n1 792\tchest\tred_wool",
        "\"Item\",\"Total\",\"Available\"\n\"Red Wool\",\"9\",\"1,792\"",
        "minecraft:red_wool: 1792",
        "red wool x 28 stacks",
        "1792x red wool",
        "Materials\n\n,block,count\n,red_wool,1792\n,Total,1792",
        "\tred_wool\t1792",
        "1792.00,red_wool",
        "red_wool = 1 shulker box + 64",
        "red_wool,1000\nred_wool,700\nred_wool;92",
        "red_wool,1000\nred_wool,792,total",
        "number,block,owned\n1,red_wool,1000\n2,red_wool,792",
        ",block,count\n0,red_wool,1792",
        "block,count,unit\nred_wool,27,stacks\nred_wool,60,\nred_wool,4,blocks",
        "block,chest,count\nred_wool,\"#3; top, left\",1000\nred_wool,chest #4,792",
        "block,count,where\nred_wool,1792,shulker box",
        "block,count,slot\nred_wool,892,120\nred_wool,900,7",
        "block,count,stacks\nred_wool,1792,28",
        "block,count,stacks,shulker_boxes,map_0_0\nred_wool,892,120,5,7680\nred_wool,900,120,5,7680",
        "red_wool,\"chest #3\",1792",
        "red_wool,1792,chest 3",
    ] {
        let stock = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(stock.counts, [("red_wool".to_owned(), 1792)].into(), "{text}");
    }
}

#[test]
fn windows_quotes_and_apostrophes_are_read() {
    for bytes in [&b"\x93red_wool\x94,1200"[..], b"red_wool;1\x92200"] {
        assert_eq!(read(bytes).unwrap().of("red_wool"), Some(1200));
    }
}

#[test]
fn a_doubtful_row_is_refused_with_or_without_headings() {
    for (line, reason) in [
        ("red_wool,-5", "not a count"),
        ("red_wool -5", "not a count"),
        ("red_wool,1.5", "not a count"),
        ("red_wool,supplies", "not a count"),
        ("red_wool,99999999999999999999999", "not a count"),
        ("red_wool,1.500 stacks", "thousands or have decimals"),
        ("red_wool,1,200", "without a comma"),
        ("red_wool,1,200,top chest", "without a comma"),
        ("red_wool,1,5 stacks", "second number"),
        ("red_wool,3 stacks,+20", "second number"),
        ("red_wool,2,stacks", "may be a unit"),
        ("red_wool,2,Shulker Box", "may be a unit"),
        ("red_wool,2,(full stacks)", "may be a unit"),
        ("red_wool,5,blue_wool,6", "second block"),
        ("red_wool,5,blue wool 6", "second block"),
        ("red_wool,5,\"\nblue_wool,6,\"", "part of this row"),
        ("red_wool", "no count"),
        ("red_woool,5,chest", "did you mean"),
        ("red_woool,5,total", "did you mean"),
        ("oak_log[axis=q],5", "axis may be"),
    ] {
        for header in ["block,count", "stone,9"] {
            let error = read(format!("{header}\n\n{line}")).expect_err(line);
            assert!(error.starts_with("line 3") && error.contains(reason), "{line}: {error}");
        }
    }
}

#[test]
fn a_doubtful_layout_is_refused() {
    for (text, line, reason) in [
        ("1,red_wool,50\n2,black_wool,1200", 1, "second number"),
        ("1,red_wool\n2,black_wool", 1, "numbered"),
        ("number,block,have\n1,red_wool,50\n2,black_wool,9", 2, "numbered"),
        ("note,block,count\nx,black_wool,1,200", 2, "without a comma"),
        ("block,count,note\nred_wool,50,x\nblack_wool,1,200", 3, "without a comma"),
        ("block,count,note\nred_wool,2,stacks", 2, "may change the count"),
        ("block,count,more\nred_wool,2,3 stacks", 2, "may change the count"),
        ("block,stacks,count\nred_wool,3,20", 2, "may change the count"),
        ("block,count,unit\nred_wool,2,chests", 2, "not a unit"),
        ("block,count,unit\nred_wool,2+3,stacks", 2, "is a sum"),
        ("block,count,amount\nred_wool,2,3", 1, "either `count` or `amount`"),
        ("block,count,block,count\nred_wool,2,stone,3", 1, "several columns"),
        ("block,stacks\nred_wool,2", 1, "no column is headed `count`"),
        ("In stacks\nblock,count\nred_wool,2", 1, "above the headings"),
        ("blue wool 6\nblock,count\nred_wool,2", 1, "above the headings"),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.starts_with(&format!("line {line}:")) && error.contains(reason), "{error}");
    }
}

#[test]
fn what_is_passed_over_is_named() {
    for (text, warning) in [
        ("red_wool,2,Stapel", "line 1: `Stapel` is taken as a note"),
        ("block,count,Einheit\nred_wool,2,Stapel", "the column `Einheit` is not read"),
        ("blue_wol,6\nblock,count\nred_wool,2", "line 1: this is taken as a title"),
        ("where,block,count\n#3,stone,5\nbarn,red_wool,2", "line 2: # begins a comment"),
        ("block,count,note,unit\nred_wool,2,bin #a,stacks", "line 2: # begins a comment"),
    ] {
        assert!(warnings(text).contains(warning), "{text}");
    }
    assert_eq!(warnings("# mine, all\n#stone,5\nblock,count,note\nred_wool,2,dyed # today"), "");
}
