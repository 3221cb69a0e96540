//! BLS12-381 beside blst and arkworks.

use crate::document::{Table, figure, microseconds};
use crate::inputs::{LARGE, encoded, members, width};
use crate::peers::{arkworks_points, blst_points};
use crate::timing::{best, timed, validating};
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Validator, measure};

const CURVE: Curve = Curve::Bls12_381;

pub fn measure() -> String {
    use {Backend::Adx, Encoding::*, Group::*, Method::PrefilterBatch};
    let automatic = (Backend::Auto, Method::Auto);
    let rows = [
        ("G1, 65,536 uncompressed", G1, ZcashUncompressed, LARGE, automatic, "25 / 50"),
        ("G1, 2^20 uncompressed", G1, ZcashUncompressed, 1 << 20, automatic, "25 / 55"),
        ("G1, 1,024 uncompressed", G1, ZcashUncompressed, 1024, automatic, "14 / 22"),
        ("G1, 65,536 compressed", G1, Zcash, LARGE, automatic, "11 / 14"),
        ("G1, 774 compressed", G1, Zcash, 774, automatic, "7 / 10"),
        ("G1, 8 compressed", G1, Zcash, 8, automatic, "5 / 6.5"),
        ("G1, one compressed", G1, Zcash, 1, automatic, "1 / 1.2"),
        ("G2, 65,536 uncompressed", G2, ZcashUncompressed, LARGE, automatic, "12 / 22"),
        ("G2, 4,096 compressed", G2, Zcash, 4096, automatic, "5 / 8"),
        ("G1, 65,536 uncompressed, `adx`", G1, ZcashUncompressed, LARGE, (Adx, Method::Auto), "7 / 10"),
        (
            "G1, 65,536 uncompressed, `prefilter-batch`",
            G1,
            ZcashUncompressed,
            LARGE,
            (Backend::Auto, PrefilterBatch),
            "4 / 10",
        ),
    ];
    let mut table =
        Table::new("Work | pointgate, µs a point | blst | arkworks | Times faster than blst | Target, first / tuned");
    for (name, group, encoding, count, (backend, method), target) in rows {
        if backend.resolve().is_err() {
            table.row(format!("{name} | this CPU cannot run it | | | | {target}"));
            continue;
        }
        let points = encoded(CURVE, group, &members(CURVE, group, count), encoding);
        assert_eq!(points.len(), count * width(CURVE, group, encoding));
        let ours =
            validating(Validator::new(CURVE, group).encoding(encoding).backend(backend).method(method), &points, &[]);
        let sides = [ours, blst_points(group, encoding, &points), arkworks_points(CURVE, group, encoding, &points)];
        let times = best(
            if count > LARGE {
                3
            } else if count == LARGE {
                10
            } else {
                30
            },
            sides,
        );
        let [ours, blst, arkworks] = times.map(microseconds);
        table.row(format!("{name} | {ours} | {blst} | {arkworks} | **{}** | {target}", figure(times[1] / times[0])));
    }
    format!("{table}\n{}", kernels())
}

fn kernels() -> Table {
    const COUNT: usize = 100_000;
    let mut table = Table::new("Back end | One multiplication in the 381-bit field, ns");
    for &backend in &Backend::ALL[1..] {
        let time = backend.resolve().map(|_| best(50, [timed(COUNT, || measure::multiply(CURVE, backend, COUNT))])[0]);
        table.row(format!(
            "`{backend}` | {}",
            time.map_or("not on this CPU".to_owned(), |seconds| figure(seconds * 1e9))
        ));
    }
    table
}
