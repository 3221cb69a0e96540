use crate::{samples::*, support::*};
use ark_bls12_381::{Bls12_381, Fr, G1Affine};
use ark_bn254::Bn254;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{FftField, Field};
use pointgate_files::{FileReport, Outcome};
use std::num::NonZeroUsize;

fn holding(report: &FileReport) -> Vec<&str> {
    let holds = Outcome::Holds { soundness_bits: 128 };
    report.relations.iter().filter(|relation| relation.outcome == holds).map(|relation| relation.name).collect()
}

fn broken_by(change: impl FnOnce(&mut Kzg)) -> Vec<&'static str> {
    let mut setup = KZG.clone();
    change(&mut setup);
    // Small folds, so that some steps cross from one to the next.
    let report = check_with(setup.text(), &with(|it| it.chunk_points = NonZeroUsize::new(3).unwrap()));
    assert_eq!((report.invalid_count, report.is_valid()), (0, broken(&report).is_empty()));
    broken(&report)
}

fn shift<A: AffineRepr>(point: &mut A, by: A) {
    *point = (*point + by).into_affine();
}

#[test]
fn honest_setups_hold_in_every_layout() {
    let all = ["generators", "g1_powers", "g2_powers", "g1_lagrange"];
    let early = KZG
        .json()
        .to_string()
        .replace("g1_monomial", "setup_G1")
        .replace("g1_lagrange", "setup_G1_lagrange")
        .replace("g2_monomial", "setup_G2");
    for (file, expected) in [
        (KZG.text(), &all[..]),
        (KZG.json().to_string(), &all),
        (early, &all),
        (Kzg { lagrange: vec![], ..KZG.clone() }.text(), &all[..3]),
        (Kzg { monomial: vec![], ..KZG.clone() }.text(), &["generators", "g2_powers", "g1_lagrange"]),
    ] {
        let report = check(file);
        assert!(report.is_valid() && report.warnings.is_empty(), "{report:?}");
        assert_eq!(holding(&report), expected);
    }
    assert_eq!(broken_by(|_| ()), [""; 0]);
}

#[test]
fn every_single_point_takes_part() {
    let g = G1Affine::generator();
    for index in 0..8 {
        assert!(broken_by(|it| shift(&mut it.monomial[index], g)).contains(&"g1_powers"), "{index}");
        assert!(broken_by(|it| shift(&mut it.lagrange[index], g)).contains(&"g1_lagrange"), "{index}");
    }
    for index in 0..4 {
        assert!(broken_by(|it| shift(&mut it.g2[index], AffineRepr::generator())).contains(&"g2_powers"), "{index}");
    }
}

/// Neither a swap nor a cancelling pair changes a sum with equal coefficients.
#[test]
fn swapped_and_cancelling_points_break_only_their_relation() {
    assert_eq!(broken_by(|it| it.monomial.swap(4, 5)), ["g1_powers"]);
    assert_eq!(broken_by(|it| it.g2.swap(2, 3)), ["g2_powers"]);
    assert_eq!(broken_by(|it| it.lagrange.swap(1, 4)), ["g1_lagrange"]);
    let cancelling = broken_by(|it| {
        shift(&mut it.monomial[2], G1Affine::generator());
        shift(&mut it.monomial[5], -G1Affine::generator());
    });
    assert_eq!(cancelling, ["g1_powers"]);
    assert!(broken_by(|it| (it.monomial.clear(), it.lagrange.swap(1, 4)).1).contains(&"g1_lagrange"));
}

/// The errors eⱼ have Σ eⱼ = Σ ωʲeⱼ = 0, and spare the first point, whose weight is solved for.
#[test]
fn errors_in_a_basis_that_equal_weights_would_hide_break_it() {
    let root = |j: usize| Fr::get_root_of_unity(8).unwrap().pow([j as u64]);
    let forge = |setup: &mut Kzg| {
        for [j, next, last] in [[1, 2, 3], [2, 3, 1], [3, 1, 2]] {
            shift(&mut setup.lagrange[j], (G1Affine::generator() * (root(next) - root(last))).into_affine());
        }
    };
    assert_eq!(broken_by(forge), ["g1_lagrange"]);
}

#[test]
fn blocks_must_share_their_secret_and_their_generator() {
    let other = Kzg::new(TAU + 1);
    assert_eq!(broken_by(|it| it.lagrange = other.lagrange), ["g1_lagrange"]);
    assert_eq!(broken_by(|it| it.monomial = other.monomial), ["g1_powers", "g2_powers"]);
    assert_eq!(broken_by(|it| it.monomial = powers(2, TAU, 8)), ["generators"]);
    assert_eq!(broken_by(|it| it.g2 = powers(2, TAU, 4)), ["generators"]);
    assert_eq!(
        broken_by(|it| it.lagrange.iter_mut().for_each(|point| shift(point, *point))),
        ["generators", "g1_lagrange"]
    );
}

#[test]
fn nothing_is_concluded_from_invalid_points() {
    let victim = &hexes(&KZG.monomial)[5];
    for (bad, reason) in
        [(hex(order_three()), "not_in_subgroup"), ("00".repeat(48), "bad_flags"), ("zz".into(), "bad_hex")]
    {
        let report =
            check_with(KZG.text().replace(victim, &bad), &with(|it| it.chunk_points = NonZeroUsize::new(3).unwrap()));
        assert_eq!(findings(&report), [format!("line 20, g1_monomial[5]: {reason}")]);
        assert_eq!(report.relations.len(), 4);
        assert!(report.relations.iter().all(|relation| matches!(relation.outcome, Outcome::NotChecked(_))));
    }
}

#[test]
fn each_ptau_section_has_its_relation() {
    for (ptau, g1_width) in [(Sections::ptau::<Bn254>(TAU), 64), (Sections::ptau::<Bls12_381>(TAU), 96)] {
        let all = ["generators", "g1_powers", "g2_powers", "alpha_powers", "beta_powers", "beta_g2", "contributions"];
        assert_eq!(holding(&check(ptau.changed(|it| it.1.reverse()))), all);
        for (section, width, name) in
            [(2, g1_width, all[1]), (3, 2 * g1_width, all[2]), (4, g1_width, all[3]), (5, g1_width, all[4])]
        {
            let swapped = ptau.changed(|it| it.body(section)[2 * width..4 * width].rotate_left(width));
            assert_eq!(broken(&check(swapped)), [name]);
        }
        assert_eq!(broken(&check(ptau.changed(|it| *it.body(5) = it.body(4).clone()))), ["beta_g2", "contributions"]);
    }
}

#[test]
fn a_setup_without_contribution_is_unsafe() {
    let report = check(Sections::ptau::<Bn254>(1).changed(|it| *it.body(7) = vec![0; 4]));
    assert_eq!(faults(&report), ["no_contribution", "known_tau"]);
}

#[test]
fn a_beacon_is_no_secret() {
    let only_a_beacon = Sections::ptau::<Bn254>(TAU).changed(|it| {
        // The type, and the parameters: 2^40 hashes of one byte.
        let body = it.body(7);
        body.truncate(4 + 9 * 64 + 5 * 128 + 216 + 64);
        body.extend([1, 0, 0, 0, 5, 0, 0, 0, 2, 40, 3, 1, 7]);
    });
    let report = check(only_a_beacon);
    assert_eq!((faults(&report), broken(&report)), (vec!["no_contribution"], vec![]));
}

#[test]
fn every_point_of_the_lagrange_sections_takes_part() {
    let ptau = Sections::prepared_ptau::<Bn254>(TAU);
    let in_threes = with(|it| it.chunk_points = NonZeroUsize::new(3).unwrap());
    assert_eq!(holding(&check_with(ptau.bytes(), &in_threes)).len(), 11);
    assert_eq!(holding(&check(Sections::prepared_ptau::<Bls12_381>(TAU).bytes())).len(), 11);
    for (section, width, count, name) in [
        (12, 64, 15, "g1_lagrange"),
        (13, 128, 7, "g2_lagrange"),
        (14, 64, 7, "alpha_lagrange"),
        (15, 64, 7, "beta_lagrange"),
    ] {
        // A swap within a domain keeps its total, and a swap across two changes theirs.
        for index in (0..count - 1).filter(|index| section == 12 || index % 2 == 0) {
            let file = ptau.changed(|it| it.body(section)[index * width..][..2 * width].rotate_left(width));
            assert_eq!(broken(&check_with(file, &in_threes)), [name], "section {section}, index {index}");
        }
    }
    assert_eq!(broken(&check(ptau.changed(|it| *it.body(14) = it.body(15).clone()))), ["alpha_lagrange"]);
}

#[test]
fn other_powers_do_not_pass_under_a_ceremony_s_contributions() {
    let record = Sections::ptau::<Bn254>(TAU).body(7).clone();
    let report = check(Sections::ptau::<Bn254>(2).changed(|it| *it.body(7) = record));
    assert_eq!(broken(&report), ["contributions"]);
    assert_eq!(report.relations.last().unwrap().location.as_deref(), Some("the last contribution gives other points"));
}

#[test]
fn every_point_of_a_contribution_takes_part() {
    let other_g1 = montgomery(&powers::<ark_bn254::G1Affine>(1234, 1, 1));
    let other_g2 = montgomery(&powers::<ark_bn254::G2Affine>(1234, 1, 1));
    for (file, section, mut offset, groups) in
        [(Sections::ptau::<Bn254>(TAU), 7, 4, "12112111111222"), (Sections::groth16::<Bn254>(), 10, 68, "1112")]
    {
        for group in groups.chars() {
            let other = if group == '1' { &other_g1 } else { &other_g2 };
            let report = check(file.changed(|it| it.body(section)[offset..][..other.len()].copy_from_slice(other)));
            assert_eq!(broken(&report), ["contributions"], "section {section}, byte {offset}");
            assert_eq!(report.relations.last().unwrap().location.as_deref(), Some("contribution 1"));
            offset += other.len();
        }
    }
}

#[test]
fn a_key_has_the_same_secrets_in_both_groups() {
    let key = Sections::groth16::<Bn254>();
    assert_eq!(holding(&check(key.bytes())), ["beta_g2", "delta_g2", "contributions"]);
    // α over β in G1, then γ over δ in G2.
    assert_eq!(broken(&check(key.changed(|it| it.body(2).copy_within(84..148, 148)))), ["beta_g2"]);
    assert_eq!(broken(&check(key.changed(|it| it.body(2).copy_within(340..468, 532)))), ["delta_g2"]);
    assert_eq!(broken(&check(key.changed(|it| it.body(10)[0] ^= 1))), ["contributions"]);
}

#[test]
fn the_powers_of_a_plonk_key_are_those_of_its_tau() {
    for (key, section) in [(Sections::plonk::<Bn254>(), 14), (Sections::fflonk::<Bn254>(), 16)] {
        let all_the_generator = key.changed(|it| {
            let body = it.body(section);
            *body = body[..64].repeat(body.len() / 64);
        });
        assert_eq!(broken(&check(all_the_generator)), ["g1_powers"]);
    }
}

/// At one bit, a weight has four values, so each forgery is expected to pass 12 times in 48. The bound is 24, and
/// weights that are missing or equal give 48.
#[test]
fn the_weakest_broken_relations_escape_no_more_often_than_the_bound() {
    let g = G1Affine::generator();
    let forged = |change: &dyn Fn(&mut Kzg)| {
        let mut setup = KZG.clone();
        change(&mut setup);
        setup
    };
    let one_step = forged(&|it| (it.lagrange.clear(), shift(&mut it.monomial[7], g)).1);
    // The last two steps are off by opposite amounts.
    let cancelling = forged(&|it| {
        it.lagrange.clear();
        shift(&mut it.monomial[6], g);
        shift(&mut it.monomial[7], g.mul_bigint([TAU - 1]).into_affine());
    });
    // The first point's weight is solved for, so this leaves one free weight in the test, and the total as it was.
    let in_basis = forged(&|it| (shift(&mut it.lagrange[0], g), shift(&mut it.lagrange[4], -g)).1);
    let options = with(|it| it.soundness_bits = 1);
    let escapes = [one_step, cancelling, in_basis].map(|setup| {
        let file = setup.text();
        (0..48).filter(|_| check_with(&file, &options).is_valid()).count()
    });
    assert!(escapes.iter().all(|count| *count <= 32) && escapes != [0; 3], "{escapes:?}");
}
