//! `pointgate seeds`, against Tables 1 and 3 of Koshelev, El Housni and Fotiadis, "Batch subgroup membership testing
//! on pairing-friendly curves".

use std::process::Command;

/// The exit code, and standard output followed by standard error.
fn seeds(arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pointgate"));
    let output = command.arg("seeds").args(arguments.split(' ')).env_clear().output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn entries<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).collect()
}

/// Where the paper gives only the length of a prime, the prime is from PARI/GP.
#[test]
fn descriptions_are_the_rows_of_the_paper() {
    let rows = [
        ("0x8508c00000000001", "7", "2^46 * 7 * 13 * 499", "2^4 * 7 * 13", "2 ", "60", "no", "no"),
        ("0xb504f33499580000", "20", "5 * 7 * 23 * 3102469 * 1740925309", "5 * 7", "23 ", "14", "no", "no"),
        ("-0XD201000000010000", "6", "11 * 10177 * 859267 * 52437899", "11", "10177 ", "5", "no", "no"),
        ("0x10008000001001200", "5", "89 * 479 * 144253367061059", "1", "89 ", "10", "no", "yes"),
        ("-0x2080ffffffd7ffc00020", "7", "3 * 5^4 * 7 * 3898294792054993679", "3 * 5 * 7", "5 ", "26", "yes", "yes"),
        ("-8662743315688456193", "10", "2 * 1443790552614742699", "2", "1443790552614742699 ", "1", "yes", "no"),
        ("-0x816163471f000001", "15", "2 * 1553806976791259819", "2", "1553806976791259819 ", "1", "yes", "yes"),
    ];
    for (seed, weight, e1, prefilter, least_prime, rounds, g2, gt) in rows {
        let (code, text) = seeds(&format!("describe {seed}"));
        assert_eq!(code, 0, "{text}");
        assert_eq!(entries(&text, "weight"), [weight]);
        assert_eq!(entries(&text, "G1 cofactor"), [format!("3 * ({e1})^2")]);
        assert_eq!(entries(&text, "prefilter"), [format!("3 * ({prefilter})")]);
        assert_eq!(entries(&text, "rounds for 60 bits"), [rounds]);
        for (name, start) in [("least prime left", least_prime), ("G2 strong", g2), ("GT strong", gt)] {
            assert!(entries(&text, name)[0].starts_with(start), "{text}");
        }
    }
}

#[test]
fn the_search_finds_the_papers_seeds_from_either_side() {
    for (arguments, seed) in [
        ("--two-adicity 24 --near -0x8161600000000000", "-0x816163471f000001"),
        ("--two-adicity 24 --near -0x8161700000000000", "-0x816163471f000001"),
        ("--two-adicity 33 --near -0x7838000000000000 --allow-weak-gt --max-weight 10", "-0x78383f2600000001"),
    ] {
        let (code, text) = seeds(&format!("search {arguments}"));
        assert_eq!((code, entries(&text, "seed")), (0, vec![seed]));
    }
}

#[test]
fn a_search_ends_when_it_runs_out_of_seeds() {
    // 3·2^62 seeds of each sign, in steps of 6·2^55.
    for near in ["0x4000000000000000", "-0xffffffffffffffff"] {
        let found = seeds(&format!("search --two-adicity 55 --near {near}"));
        assert_eq!(found, (1, "0 found among 64 of the 64 candidates\n".to_owned()));
    }
}

#[test]
fn a_search_ends_with_its_reader() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let search = "seeds search --two-adicity 24 --near -0x8161600000000000 --count 2";
    let output = Command::new(env!("CARGO_BIN_EXE_pointgate")).args(search.split(' ')).stdout(writer).output().unwrap();
    // A search that goes on to its second seed says how many it found.
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[test]
fn what_is_no_seed_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("describe 0", "1 mod 3"),
        ("describe 1", "r is not prime"),
        ("describe 10", "p is not prime"),
        ("describe 0x1000000000000000000000000", "at most 88 bits"),
        ("describe bls12-381", "invalid digit"),
        ("search --two-adicity 32 --near 7", "63 or 64 bits"),
        ("search --two-adicity 1", "2..=60"),
    ] {
        let (code, text) = seeds(arguments);
        assert!(code == 2 && text.contains(cause), "{arguments}: {text}");
    }
}
