//! The one call behind the typed function of every scheme.

use crate::call::{Options, Status, answer, in_pool, library_options};
use crate::input::{Text, required};
use crate::layout::Layout;
use crate::report::ReportSlot;
use pointgate_proofs::request::Datum;
use pointgate_proofs::schemes::{self, ALLOW, Context, PreparedKey};
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify(
    scheme: Text,
    items: *const c_void,
    count: usize,
    item_layout: Option<&Layout>,
    key: Option<&PreparedKey>,
    scheme_options: *const c_void,
    options_layout: Option<&Layout>,
    options: Option<&Options>,
    report: ReportSlot<'_>,
) -> Status {
    answer(report, || {
        let scheme = schemes::named(scheme.required("scheme")?)?;
        let mut draft = scheme.draft();
        if !scheme_options.is_null() {
            let layout = required(options_layout, "options_layout")?;
            // SAFETY: by the contract, it points to one struct of this layout.
            draft.options(unsafe { layout.read(&scheme.fields, (scheme_options, 1), "scheme_options") }?.concat())?;
        }
        let allow = options.map_or(Ok(None), |options| options.allow.optional("allow"))?;
        draft.options([ALLOW.with(allow.map(|codes| Datum::list(codes.split(',').map(str::trim))))])?;
        let layout = required(item_layout, "item_layout")?;
        // SAFETY: by the contract, `items` is null or has `count` structs of this layout.
        for item in unsafe { layout.read(scheme.item.fields(), (items, count), "items") }? {
            draft.item(item)?;
        }
        let request = draft.finish();
        let context = Context::new(options.and_then(|options| options.kzg_setup), key.cloned());
        let options = library_options(options);
        in_pool(|| scheme.verify(&request, &context, options))
    })
}
