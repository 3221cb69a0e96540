use crate::{samples::*, support::*};
use pointgate_core::Reason;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use std::num::NonZeroUsize;

#[test]
fn a_spreadsheet_s_table_gives_each_point_with_the_line_of_its_row() {
    const LABELS: [&str; 9] = ["", "#2", "#N/A", "// x", "a;b", "a,b", "one\ntwo", "5\" disk", "é|\tè"];
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let points = g1(6);
    for _ in 0..300 {
        let mut writer = csv::WriterBuilder::new();
        writer.delimiter(*b",;\t|".choose(&mut random).unwrap());
        writer.terminator(
            *[csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')]
                .choose(&mut random)
                .unwrap(),
        );
        writer.quote_style(if random.random() { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary });
        let mut writer = writer.from_writer(Vec::new());
        let column = random.random_range(0..3);
        let mut write = |labels: Vec<&str>, point: &str| {
            let row = [&labels[..column], &[point], &labels[column..]].concat();
            writer.write_record(row).unwrap();
        };
        write(vec!["name", "note"], "pubkey");
        let mut line = 2;
        let mut expected = Listing::new();
        for point in &points {
            let labels: Vec<&str> = (0..2).map(|_| *LABELS.choose(&mut random).unwrap()).collect();
            expected.push((format!("line {line}"), Ok(point.clone())));
            line += 1 + labels.concat().matches('\n').count();
            write(labels, &hex(point));
        }
        let file = writer.into_inner().unwrap();
        assert_eq!(list(&file), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn what_stands_in_for_a_point_is_never_a_comment() {
    let p = &g1_hex(1)[0];
    for file in [
        format!("pubkey\n{p}\n#N/A"),
        format!("pubkey\n{p}\n\"#2\""),
        format!("n,pubkey\n1,{p}\n#REF!,#REF!"),
        format!("pubkey,n\n{p},1\n# 7,2"),
    ] {
        assert_eq!(list(&file)[1], ("line 3".into(), Err(Reason::BadHex)), "{file}");
    }
    assert_eq!(list(format!("# keys\nn,pubkey\n1,{p} # first\n# the end")).len(), 1);
}

#[test]
fn no_point_hides_in_another_column_or_behind_a_quote() {
    let p = &g1_hex(1)[0];
    let first_column = with(|it| it.column = NonZeroUsize::new(1));
    assert_refused_with(format!("pubkey,note\n{p},\"open\n{p},x\n"), &first_column, "line 2 has a quote that is never");
    assert_refused_with(format!("pubkey,note\n{p},\"open\n{p},x\"\n"), &first_column, "a quote may be unclosed");
    assert_refused(format!("pubkey,note\n{p},x\n{p},\"{}", "x\n".repeat(1 << 20)), "longer than 1 MiB");
    assert_eq!(faults(&check(format!("pubkey,signature\n{p},{p}{p}"))), ["passed_over"]);
    assert_eq!(locations(&list(format!("n,old key,new key\n1,{p},{p}"))), ["line 2", "line 2, item 2"]);
}

#[test]
fn a_table_that_has_lost_its_points_is_no_setup() {
    assert_eq!(check("pubkey,epoch\n,1\n,2\n").invalid_count, 2);
}

#[test]
fn shells_and_markdown_draw_tables_too() {
    let p = g1_hex(2);
    for file in [
        format!("| n | key |\n|---|---|\n| 1 | `{}` |\n| 2 | `{}` |\n", p[0], p[1]),
        format!(" n | pubkey\n---+-------\n 1 | \\x{}\n 2 | \\x{}\n", p[0], p[1]),
        format!("0x{}:{zeros}\n0x{}:{zeros}\n", p[0], p[1], zeros = "00".repeat(32)),
        format!("sep=;\n,pubkey\n0,\"=\"\"{}\"\"\"\n,\n1,'{}\n", p[0], p[1]),
    ] {
        assert_eq!(bytes(list(&file)), g1(2), "{file}");
    }
}
