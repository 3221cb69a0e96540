use crate::{samples::*, support::*};
use pointgate_core::{Encoding, Reason};
use pointgate_files::CheckOptions;
use std::num::NonZeroUsize;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Ways to save the same lines.
fn as_people_save(lines: &[String]) -> Vec<Vec<u8>> {
    let clean = lines.join("\n");
    let each = |change: fn(&String) -> String| lines.iter().map(change).collect::<Vec<_>>().join("\n");
    let mut forms = vec![
        clean.to_uppercase(),
        format!("\u{feff}{clean}\n"),
        format!("\n \n{clean}\n\n\n"),
        format!("pubkey\n{clean}"),
        format!("Clés exportées 2024-01-05\n\nG1 point\n{clean}"),
        format!("# one\n{clean} // two, three\n# four"),
        each(|line| format!("  \"{line}\",")),
        each(|line| format!("'{line}'\u{a0}")),
        each(|line| format!("“{line}”")),
        each(|line| if line.len() > 9 { format!("0X{line}") } else { line.clone() }),
    ];
    forms.extend(["\n", "\r\n", "\r", "\n\n", " ", ",", ", ", ";", "\t", "|"].map(|separator| lines.join(separator)));
    forms.into_iter().map(String::into_bytes).chain([utf16(&clean)]).collect()
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for file in as_people_save(&g1_hex(3)) {
        assert_eq!(bytes(list(&file)), g1(3), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_setup_reads_the_same_however_it_was_saved() {
    let lines: Vec<String> = KZG.text().lines().map(String::from).collect();
    let expected: Vec<Vec<u8>> = lines[2..].iter().map(|line| const_hex::decode(line).unwrap()).collect();
    for file in as_people_save(&lines) {
        assert_eq!(bytes(list(&file)), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn locations_count_the_lines_that_an_editor_shows() {
    let p = &g1_hex(1)[0];
    let listing = list(format!("\u{feff}key\r\n\r\n{p}\r\n# note\r{p}, {p}\n\n{p}"));
    assert_eq!(locations(&listing), ["line 3", "line 5", "line 5, item 2", "line 7"]);
}

#[test]
fn a_bad_first_point_is_never_a_header_or_a_comment() {
    let p = &g1_hex(1)[0];
    for (first, reason) in [
        (format!("z{}", &p[1..]), Reason::BadHex),
        (format!("#{}", &p[1..]), Reason::BadHex),
        (format!("0x0x{p}"), Reason::BadHex),
        ("z".repeat(96), Reason::BadHex),
        (p[1..].into(), Reason::BadHex),
        (p[2..].into(), Reason::BadLength),
        ("0xzz".into(), Reason::BadHex),
        ("0x".into(), Reason::BadLength),
        ("97f1d3zz".into(), Reason::BadHex),
        ("deadbeef".into(), Reason::BadLength),
        ("1234".into(), Reason::BadLength),
        ("None".into(), Reason::BadHex),
    ] {
        assert_eq!(list(format!("{first}\n{p}\n"))[0], ("line 1".into(), Err(reason)), "{first}");
    }
    assert_eq!(list(format!("{p}\npubkey\n"))[1], ("line 2".into(), Err(Reason::BadHex)));
    assert_eq!(list(format!("{p},oops,{p}"))[1], ("line 1, item 2".into(), Err(Reason::BadHex)));
}

#[test]
fn words_in_the_first_row_are_no_second_header() {
    let p = &g1_hex(1)[0];
    for words in ["pending".into(), "z".repeat(40)] {
        for file in [format!("Export\npubkey\n{words}\n{p}"), format!("Export\nn,pubkey\n1,{words}\n2,{p}")] {
            assert_eq!(list(file), [("line 3".into(), Err(Reason::BadHex)), ("line 4".into(), Ok(g1(1).remove(0)))]);
        }
    }
}

#[test]
fn skipped_lines_are_reported_as_inert_text() {
    let p = &g1_hex(1)[0];
    let report = check(format!("key\x1b(0\n{p}\n# {p}\n"));
    assert!(says(&report, r#"line 1 was taken for a header and not checked: "key\u{1b}(0""#), "{report:?}");
    assert!(says(&report, "the first being line 3"));
}

#[test]
fn a_table_gives_a_verdict_for_every_row() {
    let p = g1_hex(2);
    let rows = format!("0,\"Doe, J\",{},32\n1,,{},32\n2,x,,32\n3,y,0x12,32\n", p[0], p[1]);
    let expected = [Ok(g1(2).remove(0)), Ok(g1(2).remove(1)), Err(Reason::BadLength), Err(Reason::BadLength)];
    let verdicts = |listing: Listing| listing.into_iter().map(|(_, point)| point).collect::<Vec<_>>();

    assert_eq!(verdicts(list(format!("index,name,pubkey,balance\n{rows}"))), expected);
    assert_refused(&rows, "--column 3");
    assert_eq!(verdicts(list_with(&rows, &with(|it| it.column = NonZeroUsize::new(3))).unwrap()), expected);
    assert_eq!(bytes(list(format!("index slot key\n1 7 {}\n2 9 {}", p[0], p[1]))), g1(2));
    assert_refused(format!("index,pubkey\n0,{0}\n{0},{0}", p[0]), "line 3 has a point outside column 2");
}

#[test]
fn the_short_sec1_identity_is_an_identity() {
    let listing = list_with("00\n01\n", &with(|it| it.encoding = Some(Encoding::Sec1))).unwrap();
    assert_eq!(listing, [("line 1".into(), Err(Reason::Identity)), ("line 2".into(), Err(Reason::BadLength))]);
}

#[test]
fn text_without_points_is_refused() {
    assert_refused("", "empty");
    assert_refused("\n# nothing\n", "no points");
    assert_refused("pubkey\n", "no points");
    assert_refused("some words\n".repeat(6) + &g1_hex(1)[0], "no hex point in the first 6 lines");
    assert_refused("ab".repeat(40_000), "more than 65536 bytes");
    assert_refused("version https://git-lfs.example/spec/v1\n", "Git LFS");
    assert_refused(b"\x1f\x8b\x08\0\0\0", "gzip data is truncated");
}

#[test]
fn the_three_setup_layouts_are_told_apart() {
    let name = |setup: Kzg, index: usize| list(setup.text()).remove(index).0;
    assert_eq!(name(KZG.clone(), 1), "line 4, g1_lagrange[1]");
    assert_eq!(name(KZG.clone(), 8), "line 11, g2_monomial[0]");
    assert_eq!(name(KZG.clone(), 19), "line 22, g1_monomial[7]");
    assert_eq!(name(Kzg { monomial: vec![], ..KZG.clone() }, 1), "line 4, g1_lagrange[1]");
    assert_eq!(name(Kzg { lagrange: vec![], ..KZG.clone() }, 1), "line 4, g1_monomial[1]");
}

#[test]
fn an_inconsistent_setup_is_refused() {
    let text = KZG.text();
    assert_refused(format!("{text}00\n"), "line 23: \"00\" follows the setup's last point");
    assert_refused(&text[..text.len() - 97], "12 or 20 must follow, but 19 do");
    assert_refused(&text[..text.len() - 11], "truncated within line 22");
    assert_refused("4096\n", "lacks the G1 and G2 counts");
    assert_refused("99999999999999999999999\n65\n", "the limit is");
    assert_refused(Kzg { g2: KZG.g2[..1].into(), ..KZG.clone() }.text(), "G2 monomial block has 1 points");
    assert_refused(Kzg { lagrange: KZG.lagrange[..6].into(), monomial: vec![], ..KZG.clone() }.text(), "power of two");
    let on_bn254: CheckOptions = with(|it| it.curve = "bn254".parse().ok());
    assert_refused_with(text, &on_bn254, "the file is on bls12-381, but --curve says bn254");
}

#[test]
fn the_keys_of_ecdsa_are_checked_in_both_forms_of_sec1() {
    // The generators, from SEC 2.
    for (curve, x, y) in [
        (
            "secp256k1",
            "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
            "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
        ),
        (
            "p-256",
            "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
            "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
        ),
    ] {
        let mut options = with(|it| (it.curve, it.encoding) = (curve.parse().ok(), "sec1".parse().ok()));
        assert_eq!(findings(&check_with(format!("02{x}\n03{x}\n05{x}"), &options)), ["line 3: bad_flags"]);
        options.encoding = "sec1-uncompressed".parse().ok();
        assert_eq!(findings(&check_with(format!("04{x}{y}\n04{x}{x}"), &options)), ["line 2: not_on_curve"]);
    }
}
