//! Seeded properties of the parsers.

use crate::{samples::*, support::*, writers::*};
use ark_bn254::Bn254;
use pointgate_core::Reason;
use pointgate_files::{CheckOptions, Format, Input};
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

const ROUNDS: usize = 300;

fn random_points(random: &mut ChaCha8Rng) -> Vec<Vec<u8>> {
    let point = |random: &mut ChaCha8Rng| {
        (0..48).map(|index| random.random::<u8>() | if index == 0 { 0x80 } else { 0 }).collect()
    };
    (0..random.random_range(2..20)).map(|_| point(random)).collect()
}

fn spell(point: &[u8], random: &mut ChaCha8Rng) -> String {
    let digits = if random.random() { hex(point).to_uppercase() } else { hex(point) };
    format!("{}{digits}", ["", "0x", "0X"].choose(random).unwrap())
}

#[test]
fn text_gives_back_each_point_with_its_line() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..ROUNDS {
        let points = random_points(&mut random);
        let mut file = String::new();
        let mut line = 1;
        let mut lines = Vec::new();
        for point in &points {
            let quote = ["", "\"", "'"].choose(&mut random).unwrap();
            let separators =
                [(",", 0), (" ; ", 0), ("\t", 0), ("\n", 1), ("\r", 1), (",\r\n", 1), ("\n\r\n", 2), (" # a, b\n", 1)];
            let (separator, breaks) = separators.choose(&mut random).unwrap();
            file += &format!("{quote}{}{quote}{separator}", spell(point, &mut random));
            lines.push(format!("line {line}"));
            line += breaks;
        }
        let listing = list(&file);
        assert!(locations(&listing).iter().map(|location| location.split(',').next().unwrap()).eq(&lines), "{file}");
        assert_eq!(bytes(listing), points);
    }
}

#[test]
fn no_damaged_character_makes_a_line_vanish() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let points = &random_points(&mut random)[..2];
    let clean = points
        .iter()
        .map(hex)
        .collect::<Vec<_>>()
        .join(
            "
",
        )
        .into_bytes();
    assert_eq!(bytes(list(&clean)), points);
    for position in 0..96 {
        for byte in (0..=255)
            .filter(|byte: &u8| position == 0 || byte.is_ascii_punctuation())
            .filter(|byte| !byte.is_ascii_hexdigit())
        {
            let mut file = clean.clone();
            file[position] = byte;
            let shown = String::from_utf8_lossy(&file);
            match list_with(&file, &CheckOptions::default()) {
                Ok(listing) => {
                    let is_damaged = |point| matches!(point, &Err(Reason::BadHex | Reason::BadLength));
                    assert!(listing.iter().any(|(_, point)| is_damaged(point)), "{shown}");
                }
                // Only the first character can make the file look like another format.
                Err(error) => assert_eq!(position, 0, "{shown}: {error}"),
            }
        }
    }
}

#[test]
fn json_gives_back_each_point_with_its_path() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..ROUNDS {
        let points = random_points(&mut random);
        let texts: Vec<String> = points.iter().map(|point| spell(point, &mut random)).collect();
        let half = texts.len() / 2;
        let file = match random.random_range(0..3) {
            0 => json!(texts),
            1 => json!({"result": texts.iter().map(|text| json!({"blob": "0x", "proof": text})).collect::<Vec<_>>()}),
            _ => json!({"data": {"commitments": texts[..half], "proofs": texts[half..2 * half]}}),
        };
        let listing = list(if random.random() { format!("{file:#}") } else { file.to_string() });
        assert!(listing.len() >= 2 * half);
        for ((path, point), expected) in listing.into_iter().zip(&points) {
            let pointer = path[1..].replace(['.', '['], "/").replace(']', "");
            assert!(file.pointer(&pointer).unwrap().as_str().unwrap().to_lowercase().ends_with(&hex(expected)));
            assert_eq!(point.as_ref(), Ok(expected));
        }
    }
}

#[test]
fn snarkjs_sections_in_any_order_give_the_bytes_at_each_offset() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (sections, count) in
        [(Sections::ptau::<Bn254>(TAU), 34), (Sections::groth16::<Bn254>(), 34), (Sections::plonk::<Bn254>(), 19)]
    {
        for _ in 0..ROUNDS / 3 {
            let file = sections.changed(|it| it.1.shuffle(&mut random));
            let listing = list(&file);
            let offsets: Vec<usize> =
                locations(&listing).iter().map(|it| it.rsplit(' ').next().unwrap().parse().unwrap()).collect();
            assert!(offsets.len() == count && offsets.is_sorted_by(|left, right| left < right));
            assert!(offsets.iter().zip(bytes(listing)).all(|(&offset, point)| file[offset..].starts_with(&point)));
        }
    }
}

#[test]
fn vectors_give_back_their_points_and_refuse_any_other_length() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..ROUNDS {
        let points = random_points(&mut random);
        for count in [(points.len() as u32).to_be_bytes().to_vec(), (points.len() as u64).to_le_bytes().to_vec()] {
            let mut file = [count, points.concat()].concat();
            assert_eq!(bytes(list(&file)), points);
            let change = random.random_range(1..96);
            file.resize(if random.random() { file.len() + change } else { file.len() - change }, 0xa5);
            assert!(list_with(&file, &CheckOptions::default()).is_err());
        }
    }
}

#[test]
fn mutated_files_read_the_same_from_a_stream_and_never_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let formats: Vec<Option<Format>> = Format::ALL.iter().copied().map(Some).chain([None; 24]).collect();
    for original in [
        format!("index,key\n0,{}\n1,{0}\n", g1_hex(1)[0]).into_bytes(),
        KZG.text().into_bytes(),
        KZG.json().to_string().into_bytes(),
        groth16_key::<Bn254>("bn128").to_string().into_bytes(),
        deposits().to_string().into_bytes(),
        calldata().into_bytes(),
        Key::<Bn254>::new().arkworks(),
        Sections::ptau::<Bn254>(TAU).bytes(),
        Sections::groth16::<Bn254>().bytes(),
        [vec![0, 0, 0, 3], g1(3).concat()].concat(),
    ] {
        let mut accepted = 0;
        for _ in 0..ROUNDS {
            let mut file = original.clone();
            let at = random.random_range(0..file.len());
            match random.random_range(0..4) {
                0 => file.truncate(at),
                1 => _ = file.drain(at..file.len().min(at + random.random_range(1..100))),
                2 => file.insert(at, *b"\0\n\"0,[{}]#\xff".choose(&mut random).unwrap()),
                _ => file[at] = random.random(),
            }
            let options = with(|it| it.format = *formats.choose(&mut random).unwrap());
            let from_file = list_with(&file, &options).map_err(|error| error.to_string());
            assert_eq!(from_file, list_input(Input::stream(&file[..]), &options).map_err(|error| error.to_string()));
            accepted += usize::from(from_file.is_ok());
        }
        assert!((1..ROUNDS).contains(&accepted), "the mutations reach both outcomes");
    }
}
